package shell

import "mvdan.cc/sh/v3/syntax"

func (r *reader) forLoop(loop *syntax.ForClause, s *state, io streams) flow {
	words, isOverWords := loop.Loop.(*syntax.WordIter)
	if !isOverWords {
		r.scan(loop.Loop, s)
		counting := s.forgetting(counters(loop.Loop)...)
		return r.merge(either(s), r.list(loop.Do, []*state{counting}, io))
	}
	items := r.fields(words.Items, s)
	if !words.InPos.IsValid() && len(words.Items) == 0 {
		items = s.parameters()
	}
	return r.repeat(loop.Do, items, s, io, func(s *state, item string) *state { return s.with(words.Name.Value, item) })
}

// counters are the names in the head of `for ((i = 0; i < n; i++))`.
func counters(head syntax.Node) (names []string) {
	syntax.Walk(head, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.Lit); ok {
			names = append(names, literal.Value)
		}
		return true
	})
	return names
}

// whileLoop goes through the lines of `while read`, and once through any other loop.
func (r *reader) whileLoop(loop *syntax.WhileClause, s *state, io streams) flow {
	entered := r.after(r.list(loop.Cond, []*state{s.withoutExitOnError()}, io))
	name, readsLines := lineVariable(loop)
	if !readsLines {
		return r.merge(either(s), r.list(loop.Do, entered, io))
	}
	return r.repeat(loop.Do, itemsOf(io.input), s, io, func(s *state, line string) *state { return s.with(name, line) })
}

// lineVariable is the f of `while IFS= read -r f`.
func lineVariable(loop *syntax.WhileClause) (string, bool) {
	if len(loop.Cond) != 1 {
		return "", false
	}
	call, isSimple := loop.Cond[0].Cmd.(*syntax.CallExpr)
	if !isSimple || len(call.Args) == 0 || call.Args[0].Lit() != "read" {
		return "", false
	}
	var read program
	for _, word := range call.Args[1:] {
		read.args = append(read.args, word.Lit())
	}
	names := read.options(readFlags).operands
	if len(names) != 1 {
		return "", false
	}
	return names[0], true
}

func (r *reader) repeat(body []*syntax.Stmt, items []string, s *state, io streams, bind func(*state, string) *state) flow {
	if r.survey == nil {
		items = []string{unknown}
		io.print(unknown)
	}
	states := []*state{s}
	for _, item := range items {
		if r.exhausted() {
			break
		}
		var bound []*state
		for _, s := range states {
			bound = including(bound, bind(s, item))
		}
		states = r.after(r.list(body, bound, io))
	}
	return either(states...)
}
