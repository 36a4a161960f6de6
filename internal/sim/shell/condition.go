package shell

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// test is the test and [ builtins.
func (sh *interpreter) test(name string, args []string) int {
	if name == "[" {
		if len(args) == 0 || args[len(args)-1] != "]" {
			sh.complain("[: missing ]")
			return 2
		}
		args = args[:len(args)-1]
	}
	held, err := sh.testWords(args)
	if err != nil {
		sh.complain("%s: %s", name, err)
		return 2
	}
	return statusOf(held)
}

var comparisons = []string{"=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}

func (sh *interpreter) testWords(words []string) (bool, error) {
	switch {
	case len(words) < 2:
		return len(words) == 1 && words[0] != "", nil
	case len(words) == 3 && slices.Contains(comparisons, words[1]) && (words[1] != "==" || !sh.dash):
		return compare(words[0], words[1], words[2])
	}
	for _, joiner := range []string{"-o", "-a"} {
		if at := outsideBrackets(words, joiner); at > 0 {
			left, leftErr := sh.testWords(words[:at])
			right, rightErr := sh.testWords(words[at+1:])
			return left && right || joiner == "-o" && (left || right), cmp.Or(leftErr, rightErr)
		}
	}
	switch {
	case words[0] == "!":
		held, err := sh.testWords(words[1:])
		return !held, err
	case words[0] == "(" && words[len(words)-1] == ")":
		return sh.testWords(words[1 : len(words)-1])
	case len(words) == 2 && len(words[0]) == 2 && words[0][0] == '-':
		return sh.testOne(words[0], words[1]), nil
	}
	return false, fmt.Errorf("%s: unexpected operator", words[0])
}

func outsideBrackets(words []string, wanted string) int {
	depth := 0
	for at, word := range words[:len(words)-1] {
		depth += strings.Count(word, "(") - strings.Count(word, ")")
		if word == wanted && depth == 0 && at > 0 {
			return at
		}
	}
	return -1
}

func compare(left, op, right string) (bool, error) {
	order := strings.Compare(left, right)
	if op[0] == '-' {
		var numbers [2]int
		for i, word := range []string{left, right} {
			var err error
			numbers[i], err = strconv.Atoi(strings.TrimSpace(word))
			if err != nil {
				return false, fmt.Errorf("%s: integer expression expected", word)
			}
		}
		order = cmp.Compare(numbers[0], numbers[1])
	}
	switch op {
	case "=", "==", "-eq":
		return order == 0, nil
	case "!=", "-ne":
		return order != 0, nil
	case "<", "-lt":
		return order < 0, nil
	case ">", "-gt":
		return order > 0, nil
	case "-le":
		return order <= 0, nil
	}
	return order >= 0, nil
}

func (sh *interpreter) testOne(op, operand string) bool {
	switch op {
	case "-z", "-n":
		return (operand == "") == (op == "-z")
	case "-v":
		return sh.Get(operand).IsSet()
	case "-t":
		return sh.terminal
	}
	files := sh.host.Files.As(sh.user)
	name := vfs.Abs(sh.dir, operand)
	info, err := files.Stat(name)
	exists := err == nil && operand != ""
	switch op {
	case "-e", "-a":
		return exists
	case "-f":
		return exists && info.Mode().IsRegular()
	case "-d":
		return exists && info.IsDir()
	case "-b":
		return exists && info.Mode().Type() == fs.ModeDevice
	case "-s":
		return exists && (info.Size() > 0 || info.IsDir())
	case "-O", "-G":
		return exists && info.Owner == sh.user
	case "-r", "-w":
		return exists && files.Access(name, map[string]fs.FileMode{"-r": vfs.Read, "-w": vfs.Write}[op]) == nil
	case "-x":
		_, program := sh.process(nil).find(name)
		return program != nil || exists && files.Access(name, vfs.Execute) == nil
	case "-L", "-h":
		_, err := files.Readlink(name)
		return err == nil
	}
	sh.notSimulated("the test %s", op)
	return false
}

// condition is Bash's [[ ]].
func (sh *interpreter) condition(expr syntax.TestExpr) bool {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return sh.condition(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return !sh.condition(expr.X)
		}
		return sh.testOne(expr.Op.String(), sh.operand(expr.X))
	case *syntax.BinaryTest:
		return sh.binaryCondition(expr)
	}
	return sh.operand(expr) != ""
}

func (sh *interpreter) operand(expr syntax.TestExpr) string {
	word, _ := expr.(*syntax.Word)
	return sh.expandWith(expand.Literal, word)
}

func (sh *interpreter) binaryCondition(expr *syntax.BinaryTest) bool {
	word, _ := expr.Y.(*syntax.Word)
	switch op := expr.Op.String(); op {
	case "&&":
		return sh.condition(expr.X) && sh.condition(expr.Y)
	case "||":
		return sh.condition(expr.X) || sh.condition(expr.Y)
	case "=", "==", "!=":
		return sh.matches(word, sh.operand(expr.X)) == (op != "!=")
	case "=~":
		return sh.matchesRegexp(word, sh.operand(expr.X))
	case "<", ">":
		held, _ := compare(sh.operand(expr.X), op, sh.operand(expr.Y))
		return held
	case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
		left, _ := expr.X.(*syntax.Word)
		held, _ := compare(strconv.Itoa(sh.arithmetic(left)), op, strconv.Itoa(sh.arithmetic(word)))
		return held
	default:
		sh.notSimulated("the test %s", op)
		return false
	}
}

func (sh *interpreter) matchesRegexp(word *syntax.Word, subject string) bool {
	var expr strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			expr.WriteString(part.Value)
		case *syntax.SglQuoted, *syntax.DblQuoted:
			expr.WriteString(regexp.QuoteMeta(sh.operand(&syntax.Word{Parts: []syntax.WordPart{part}})))
		default:
			expr.WriteString(sh.operand(&syntax.Word{Parts: []syntax.WordPart{part}}))
		}
	}
	compiled, err := regexp.Compile(expr.String())
	if err != nil {
		sh.notSimulated("the regular expression %q", expr.String())
		return false
	}
	groups := compiled.FindStringSubmatch(subject)
	sh.vars["BASH_REMATCH"] = list(groups)
	return groups != nil
}
