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
	if at := outsideBrackets(words, "-o"); at > 0 {
		left, right, err := sh.testBothSides(words, at)
		return left || right, err
	}
	if at := outsideBrackets(words, "-a"); at > 0 {
		left, right, err := sh.testBothSides(words, at)
		return left && right, err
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

// testBothSides tests the words before and after an operator. Unlike [[ ]], test always does both.
func (sh *interpreter) testBothSides(words []string, operator int) (left, right bool, err error) {
	left, leftErr := sh.testWords(words[:operator])
	right, rightErr := sh.testWords(words[operator+1:])
	return left, right, cmp.Or(leftErr, rightErr)
}

// outsideBrackets is the index of an operator that has words on both sides and is in no brackets, or -1.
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
	if !strings.HasPrefix(op, "-") {
		return satisfies(strings.Compare(left, right), op), nil
	}
	leftNumber, leftErr := parseInteger(left)
	rightNumber, rightErr := parseInteger(right)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return false, err
	}
	return satisfies(cmp.Compare(leftNumber, rightNumber), op), nil
}

func parseInteger(word string) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(word))
	if err != nil {
		return 0, fmt.Errorf("%s: integer expression expected", word)
	}
	return number, nil
}

// satisfies reports whether the order of two operands, as cmp.Compare gives it, is what op asks for.
func satisfies(order int, op string) bool {
	switch op {
	case "=", "==", "-eq":
		return order == 0
	case "!=", "-ne":
		return order != 0
	case "<", "-lt":
		return order < 0
	case ">", "-gt":
		return order > 0
	case "-le":
		return order <= 0
	}
	return order >= 0
}

func (sh *interpreter) testOne(op, operand string) bool {
	switch op {
	case "-z":
		return operand == ""
	case "-n":
		return operand != ""
	case "-v":
		return sh.Get(operand).IsSet()
	case "-t":
		return sh.terminal
	}
	return sh.testFile(op, operand)
}

func (sh *interpreter) testFile(op, operand string) bool {
	files := sh.files()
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
	case "-r":
		return exists && files.Access(name, vfs.Read) == nil
	case "-w":
		return exists && files.Access(name, vfs.Write) == nil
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
	case "=", "==":
		return sh.matches(word, sh.operand(expr.X))
	case "!=":
		return !sh.matches(word, sh.operand(expr.X))
	case "=~":
		return sh.matchesRegexp(word, sh.operand(expr.X))
	case "<", ">":
		return satisfies(strings.Compare(sh.operand(expr.X), sh.operand(expr.Y)), op)
	case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
		leftWord, _ := expr.X.(*syntax.Word)
		left := sh.arithmetic(leftWord)
		right := sh.arithmetic(word)
		return satisfies(cmp.Compare(left, right), op)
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
			expr.WriteString(regexp.QuoteMeta(sh.operand(wordOf(part))))
		default:
			expr.WriteString(sh.operand(wordOf(part)))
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
