package shell

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// andOrList runs "a && b" or "a || b".
func (sh *interpreter) andOrList(list *syntax.BinaryCmd) {
	held := sh.testing(func() { sh.stmt(list.X) })
	goOn := held
	if list.Op == syntax.OrStmt {
		goOn = !held
	}
	if goOn && sh.leave == normalFlow {
		sh.stmt(list.Y)
	}
}

func (sh *interpreter) ifClause(clause *syntax.IfClause) {
	for ; clause != nil; clause = clause.Else {
		held := sh.testing(func() { sh.stmts(clause.Cond) }) // an else has none, so it holds
		if sh.leave != normalFlow {
			return
		}
		if held {
			sh.stmts(clause.Then)
			return
		}
	}
	sh.status = 0
}

func (sh *interpreter) loop(body []*syntax.Stmt, again func() bool) {
	sh.looping++
	defer func() { sh.looping-- }()
	status := 0
	for again() && sh.leave == normalFlow {
		sh.stmts(body)
		status = sh.status
		if sh.leave == breaking || sh.leave == continuing {
			sh.loops--
			if sh.loops > 0 {
				return
			}
			stop := sh.leave == breaking
			sh.leave = normalFlow
			if stop {
				break
			}
		}
		if sh.leave != normalFlow {
			return
		}
	}
	sh.setStatus(status)
}

func (sh *interpreter) whileClause(clause *syntax.WhileClause) {
	sh.loop(clause.Do, func() bool {
		held := sh.testing(func() { sh.stmts(clause.Cond) })
		return held != clause.Until
	})
}

func (sh *interpreter) forClause(clause *syntax.ForClause) {
	switch head := clause.Loop.(type) {
	case *syntax.WordIter:
		if clause.Select {
			sh.notSimulated("the shell's select")
			return
		}
		items := sh.params
		if head.InPos.IsValid() {
			items = sh.fields(head.Items...)
		}
		sh.loop(clause.Do, func() bool {
			if len(items) == 0 {
				return false
			}
			sh.setString(head.Name.Value, items[0])
			items = items[1:]
			return true
		})
	case *syntax.CStyleLoop:
		step := head.Init
		sh.loop(clause.Do, func() bool {
			if step != nil {
				sh.arithmetic(step)
			}
			step = head.Post
			return head.Cond == nil || sh.arithmetic(head.Cond) != 0
		})
	}
}

func (sh *interpreter) caseClause(clause *syntax.CaseClause) {
	subject := sh.expandWith(expand.Literal, clause.Word)
	fallen := false
	sh.setStatus(0)
	for _, item := range clause.Items {
		matched := fallen || slices.ContainsFunc(item.Patterns, func(word *syntax.Word) bool {
			return sh.matches(word, subject)
		})
		if !matched || sh.leave != normalFlow {
			continue
		}
		sh.stmts(item.Stmts)
		if item.Op == syntax.Break {
			return
		}
		fallen = item.Op == syntax.Fallthrough
	}
}

func (sh *interpreter) matches(word *syntax.Word, subject string) bool {
	return Matches(sh.expandWith(expand.Pattern, word), subject)
}

// Matches reports whether text fits a shell pattern, as in case and find -name.
func Matches(glob, text string) bool {
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return glob == text
	}
	matched, _ := regexp.MatchString(expr, text)
	return matched
}

func (sh *interpreter) timeClause(clause *syntax.TimeClause) {
	start := sh.sim().Elapsed()
	if clause.Stmt != nil {
		sh.stmt(clause.Stmt)
	}
	took := sh.sim().Elapsed() - start
	fmt.Fprintf(sh.streams.writer(2), "\nreal\t%dm%.3fs\n", int(took.Minutes()), math.Mod(took.Seconds(), 60))
}
