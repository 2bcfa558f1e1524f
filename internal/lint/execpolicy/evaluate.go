package execpolicy

import (
	"fmt"
	"maps"
	"slices"

	"go.starlark.net/syntax"
)

const (
	budget   = 2_000_000 // expressions looked at, and items and bytes produced
	maxDepth = 200       // nested expressions and calls
)

type kind string

const (
	text     kind = "a string"
	list     kind = "a list"
	tuple    kind = "a tuple"
	function kind = "a function"
	constant kind = "a constant" // a number, a boolean or None
)

type value struct {
	kind  kind
	text  string
	items []value
	def   *syntax.DefStmt
}

type bindings map[string]value

type evaluator struct {
	rules   []Rule
	globals bindings
	budget  int
	depth   int
}

// lineOf avoids Span, which recurses down a chain of operators of any length.
func lineOf(node syntax.Node) int {
	switch n := node.(type) {
	case *syntax.BinaryExpr:
		return int(n.OpPos.Line)
	case *syntax.CallExpr:
		return int(n.Lparen.Line)
	case *syntax.AssignStmt:
		return int(n.OpPos.Line)
	case *syntax.DotExpr:
		return int(n.Dot.Line)
	case *syntax.IndexExpr:
		return int(n.Lbrack.Line)
	}
	return int(syntax.Start(node).Line)
}

func notFollowed(node syntax.Node, what string) *Error {
	return &Error{NotFollowed, lineOf(node), "it uses " + what}
}

func badCall(node syntax.Node, format string, args ...any) *Error {
	return &Error{BadCall, lineOf(node), fmt.Sprintf(format, args...)}
}

func (ev *evaluator) spend(node syntax.Node, cost int) *Error {
	ev.budget -= cost
	if ev.budget < 0 || ev.depth > maxDepth {
		return notFollowed(node, "more computation than is followed")
	}
	return nil
}

func (ev *evaluator) block(statements []syntax.Stmt, names bindings) *Error {
	for _, statement := range statements {
		if err := ev.spend(statement, 1); err != nil {
			return err
		}
		if err := ev.statement(statement, names); err != nil {
			return err
		}
	}
	return nil
}

func (ev *evaluator) statement(statement syntax.Stmt, names bindings) (err *Error) {
	switch s := statement.(type) {
	case *syntax.ExprStmt:
		_, err = ev.evaluate(s.X, names)
		return err
	case *syntax.AssignStmt:
		if s.Op != syntax.EQ {
			return notFollowed(s, s.Op.String())
		}
		assigned, err := ev.evaluate(s.RHS, names)
		if err != nil {
			return err
		}
		return bind(s.LHS, assigned, names)
	case *syntax.DefStmt:
		names[s.Name.Name] = value{kind: function, def: s}
		return nil
	case *syntax.ForStmt:
		return ev.loop(s.Vars, s.X, names, func() *Error { return ev.block(s.Body, names) })
	}
	return notFollowed(statement, "a statement other than a call, an assignment, a def or a loop")
}

func bind(target syntax.Expr, assigned value, names bindings) *Error {
	switch t := target.(type) {
	case *syntax.Ident:
		names[t.Name] = assigned
		return nil
	case *syntax.TupleExpr:
		if len(t.List) != len(assigned.items) {
			break
		}
		for i, part := range t.List {
			if err := bind(part, assigned.items[i], names); err != nil {
				return err
			}
		}
		return nil
	}
	return notFollowed(target, "an assignment to something other than names")
}

func (ev *evaluator) loop(variables, over syntax.Expr, names bindings, body func() *Error) *Error {
	sequence, err := ev.evaluate(over, names)
	if err != nil {
		return err
	}
	if sequence.kind != list && sequence.kind != tuple {
		return badCall(over, "a loop runs over %s", sequence.kind)
	}
	for _, item := range sequence.items {
		if err := bind(variables, item, names); err != nil {
			return err
		}
		if err := body(); err != nil {
			return err
		}
	}
	return nil
}

func (ev *evaluator) evaluate(expression syntax.Expr, names bindings) (value, *Error) {
	ev.depth++
	defer func() { ev.depth-- }()
	if err := ev.spend(expression, 1); err != nil {
		return value{}, err
	}
	switch e := expression.(type) {
	case *syntax.Literal:
		if content, isString := e.Value.(string); isString {
			return value{kind: text, text: content}, nil
		}
		return value{kind: constant}, nil
	case *syntax.Ident:
		return lookUp(e, names)
	case *syntax.ParenExpr:
		return ev.evaluate(e.X, names)
	case *syntax.ListExpr:
		return ev.sequence(list, e.List, names)
	case *syntax.TupleExpr:
		return ev.sequence(tuple, e.List, names)
	case *syntax.BinaryExpr:
		return ev.concatenate(e, names)
	case *syntax.Comprehension:
		return ev.comprehend(e, names)
	case *syntax.CallExpr:
		return value{kind: constant}, ev.call(e, names)
	}
	return value{}, notFollowed(expression, "an expression other than strings, lists and +")
}

func lookUp(name *syntax.Ident, names bindings) (value, *Error) {
	if found, bound := names[name.Name]; bound {
		return found, nil
	}
	if slices.Contains([]string{"None", "True", "False"}, name.Name) {
		return value{kind: constant}, nil
	}
	if slices.Contains(starlarkBuiltins, name.Name) {
		return value{}, notFollowed(name, name.Name)
	}
	return value{}, badCall(name, "%s is not defined", name.Name)
}

func (ev *evaluator) sequence(of kind, expressions []syntax.Expr, names bindings) (value, *Error) {
	result := value{kind: of}
	for _, expression := range expressions {
		item, err := ev.evaluate(expression, names)
		if err != nil {
			return value{}, err
		}
		result.items = append(result.items, item)
	}
	return result, nil
}

func (ev *evaluator) concatenate(e *syntax.BinaryExpr, names bindings) (value, *Error) {
	operands, err := ev.sequence(tuple, []syntax.Expr{e.X, e.Y}, names)
	if err != nil {
		return value{}, err
	}
	left, right := operands.items[0], operands.items[1]
	if e.Op != syntax.PLUS || left.kind != right.kind {
		return value{}, notFollowed(e, "the operator "+e.Op.String())
	}
	if err := ev.spend(e, len(left.text)+len(right.text)+len(left.items)+len(right.items)); err != nil {
		return value{}, err
	}
	return value{kind: left.kind, text: left.text + right.text, items: slices.Concat(left.items, right.items)}, nil
}

func (ev *evaluator) comprehend(e *syntax.Comprehension, names bindings) (value, *Error) {
	clause, isLoop := e.Clauses[0].(*syntax.ForClause)
	if e.Curly || len(e.Clauses) > 1 || !isLoop {
		return value{}, notFollowed(e, "a comprehension with more than one loop")
	}
	if err := ev.spend(e, len(names)); err != nil {
		return value{}, err
	}
	result, inner := value{kind: list}, maps.Clone(names)
	err := ev.loop(clause.Vars, clause.X, inner, func() *Error {
		item, err := ev.evaluate(e.Body, inner)
		result.items = append(result.items, item)
		return err
	})
	return result, err
}
