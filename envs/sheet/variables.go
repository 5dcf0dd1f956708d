package sheet

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/envs/expression"
)

// anyName is the group that holds every variable under its whole name.
const anyName = "value"

// Spell returns how an expression writes a variable: as it is, such as level or tank.level,
// or else as value["TIC-101 PV"], which serves for any name.
func Spell(variable string) string {
	if plain(variable) {
		return variable
	}
	return anyName + "[" + strconv.Quote(variable) + "]"
}

func plain(variable string) bool {
	return !strings.HasPrefix(variable, anyName+".") &&
		!slices.ContainsFunc(strings.Split(variable, "."), func(part string) bool { return !token.IsIdentifier(part) })
}

// admit adds the variables to a scope. Each one's list is asked for where it is used.
func admit(scope *expression.Scope, variables []string, listOf func(i int) func() (expression.List, error)) {
	names, whole := expression.Names{}, expression.Names{}
	for i, variable := range variables {
		list := listOf(i)
		whole[variable] = expression.Term{List: list}
		if plain(variable) {
			place(names, variable, list)
		}
	}
	for _, variable := range variables {
		if name, first := strings.CutSuffix(variable, ".0"); first && plain(name) && whole[name].List == nil {
			place(names, name, numbered(whole, name))
		}
	}
	names[anyName] = expression.Term{List: names[anyName].List, Group: whole}
	for name, term := range names {
		scope.Admit(name, term)
	}
}

// numbered joins the variables name.0, name.1 and so on into one list.
func numbered(whole expression.Names, name string) func() (expression.List, error) {
	return func() (all expression.List, _ error) {
		for {
			item := whole[name+"."+strconv.Itoa(len(all))]
			if item.List == nil {
				return all, nil
			}
			one, err := item.List()
			if err != nil {
				return nil, err
			}
			all = append(all, one[0])
		}
	}
}

// place puts a list at the end of a path with dots.
func place(names expression.Names, path string, list func() (expression.List, error)) {
	name, rest, nested := strings.Cut(path, ".")
	term := names[name]
	if nested {
		if term.Group == nil {
			term.Group = expression.Names{}
		}
		place(term.Group, rest, list)
	} else {
		term.List = list
	}
	names[name] = term
}
