// Package mailbox passes values between goroutines whose senders must never wait.
package mailbox

import (
	"slices"
	"sync"
)

// Mailbox is an unbounded queue with one receiver.
type Mailbox[T any] struct {
	mu    sync.Mutex
	items []T
	ready Signal
}

// New returns an empty mailbox.
func New[T any]() *Mailbox[T] { return &Mailbox[T]{ready: NewSignal()} }

// Put adds an item.
func (m *Mailbox[T]) Put(item T) {
	m.mu.Lock()
	m.items = append(m.items, item)
	m.mu.Unlock()
	m.ready.Raise()
}

// Ready receives a value after something was put.
func (m *Mailbox[T]) Ready() <-chan struct{} { return m.ready }

// TakeAll empties the mailbox.
func (m *Mailbox[T]) TakeAll() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	items := m.items
	m.items = nil
	return items
}

// Signal receives one value, however often it was raised since the last.
type Signal chan struct{}

// NewSignal returns a signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise wakes the receiver.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Broadcast wakes everyone who waits for its next occurrence.
type Broadcast struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that the next call of Tell closes.
func (b *Broadcast) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Tell wakes those who wait.
func (b *Broadcast) Tell() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// Listeners is a list of callbacks that may change while it is being told.
type Listeners[T any] struct {
	mu  sync.Mutex
	all []*func(T)
}

// Add has use called with each value until remove is.
func (l *Listeners[T]) Add(use func(T)) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(slices.Clip(l.all), &use)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *func(T)) bool { return other == &use })
	}
}

// Tell calls every listener.
func (l *Listeners[T]) Tell(value T) {
	l.mu.Lock()
	all := l.all
	l.mu.Unlock()
	for _, use := range all {
		(*use)(value)
	}
}
