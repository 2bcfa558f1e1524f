package guard

import (
	"slices"
	"sync"
)

// mailbox is a queue whose senders never wait.
type mailbox[T any] struct {
	mu    sync.Mutex
	items []T
	ready chan struct{} // receives a value after something was put
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{ready: make(chan struct{}, 1)} }

func (m *mailbox[T]) put(item T) {
	m.mu.Lock()
	m.items = append(m.items, item)
	m.mu.Unlock()
	signal(m.ready)
}

func (m *mailbox[T]) takeAll() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	items := m.items
	m.items = nil
	return items
}

func signal(ready chan struct{}) {
	select {
	case ready <- struct{}{}:
	default:
	}
}

// listeners is a list of callbacks that may change while it is being told.
type listeners[T any] struct {
	mu  sync.Mutex
	all []*func(T)
}

func (l *listeners[T]) add(use func(T)) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(slices.Clip(l.all), &use)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *func(T)) bool { return other == &use })
	}
}

func (l *listeners[T]) tell(value T) {
	l.mu.Lock()
	all := l.all
	l.mu.Unlock()
	for _, use := range all {
		(*use)(value)
	}
}
