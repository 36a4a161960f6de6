package github

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// stsCall is a call to STS, as a role's trust policy sees it.
type stsCall struct {
	action        string
	principalType string
	principals    []string
	claims        map[string]string
}

func trusts(s *sim.Sim, policy string, call stsCall) bool {
	allowed := false
	for _, statement := range aws.Statements(policy) {
		if statement.Has("NotAction") || statement.Has("NotPrincipal") {
			s.NotSimulated("NotAction and NotPrincipal in a trust policy")
		}
		if !call.hasPrincipalOf(statement) || !call.hasActionOf(statement) {
			continue
		}
		if !conditionsHold(s, statement.Map("Condition"), call.claims) {
			continue
		}
		if statement.String("Effect") == "Deny" {
			return false
		}
		allowed = true
	}
	return allowed
}

func (c stsCall) hasPrincipalOf(statement aws.Attrs) bool {
	if statement.String("Principal") == "*" {
		return true
	}
	return slices.ContainsFunc(statement.Map("Principal").Strings(c.principalType), func(principal string) bool {
		return principal == "*" || slices.Contains(c.principals, principal)
	})
}

func (c stsCall) hasActionOf(statement aws.Attrs) bool {
	return slices.ContainsFunc(statement.Strings("Action"), func(action string) bool {
		return aws.Like(strings.ToLower(action), strings.ToLower(c.action))
	})
}

func conditionsHold(s *sim.Sim, conditions aws.Attrs, claims map[string]string) bool {
	for _, name := range conditions.Keys() {
		operator := parseOperator(name)
		values := conditions.Map(name)
		for _, key := range values.Keys() {
			claim, known := claims[strings.ToLower(key)]
			if operator.matches == nil || !known {
				s.NotSimulated("the trust condition %s on %s", name, key)
				return false
			}
			if !operator.holds(values.Strings(key), claim) {
				return false
			}
		}
	}
	return true
}

// conditionOperator is an operator such as ForAnyValue:StringNotLike.
type conditionOperator struct {
	// matches is nil for an operator that is not simulated.
	matches func(wanted, claim string) bool
	negated bool
	// ifAbsent is the result for a claim that the token lacks.
	ifAbsent bool
}

func parseOperator(name string) conditionOperator {
	operator := conditionOperator{negated: strings.Contains(name, "Not")}
	// A claim has one value, so the set prefixes matter only when it is absent.
	operator.ifAbsent = strings.HasSuffix(name, "IfExists") ||
		strings.HasPrefix(name, "ForAllValues:") ||
		operator.negated && !strings.HasPrefix(name, "ForAnyValue:")
	modifiers := strings.NewReplacer("ForAnyValue:", "", "ForAllValues:", "", "IfExists", "", "Not", "")
	switch modifiers.Replace(name) {
	case "StringEquals":
		operator.matches = func(wanted, claim string) bool { return wanted == claim }
	case "StringEqualsIgnoreCase":
		operator.matches = strings.EqualFold
	case "StringLike":
		operator.matches = aws.Like
	}
	return operator
}

func (o conditionOperator) holds(wanted []string, claim string) bool {
	if claim == "" {
		return o.ifAbsent
	}
	matched := slices.ContainsFunc(wanted, func(one string) bool { return o.matches(one, claim) })
	return matched != o.negated
}
