package importers

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

var lengthFunctions = []string{"length", "char_length", "len"}

// check keeps the parts of a CHECK that a constraint can say.
func (r *ddlReader) check(where string, find func(string) *field, condition cursor) {
	for _, part := range conjuncts(condition, 0) {
		if !addCheck(find, slices.Clone(part)) {
			r.warnOf("check", where, "dropped the check %s", part)
		}
	}
}

func conjuncts(c cursor, depth int) (all []cursor) {
	if whole := c; c.peek().is("(") {
		if inside, _ := whole.group(); len(whole) == 0 && depth < deepest {
			return conjuncts(inside, depth+1)
		}
	}
	parts := c.split("and")
	if len(parts) < 2 || len(c.split("or")) > 1 {
		return []cursor{c}
	}
	for i := 0; i < len(parts); i++ {
		if slices.ContainsFunc(parts[i], func(t token) bool { return t.is("between") }) && i+1 < len(parts) && !parts[i].peek().is("(") {
			all, i = append(all, slices.Concat(parts[i], cursor{{text: "and"}}, parts[i+1])), i+1
		} else {
			all = append(all, conjuncts(parts[i], depth+1)...)
		}
	}
	return all
}

// bare drops the parentheses, casts and ARRAY[] that databases add when they print a condition.
func bare(c cursor) (rest cursor) {
	for len(c) > 0 {
		switch t := c.next(); {
		case t.is("::"):
			c.next()
			c.take("varying")
			c.take("precision")
		case t.is("-") && c.peek().kind == wordToken && len(rest) > 0 && (rest[len(rest)-1].kind == markToken || rest[len(rest)-1].is("between", "and", "in")):
			rest = append(rest, token{text: "-" + c.next().text})
		case t.is("_utf8", "_utf8mb3", "_utf8mb4", "_latin1") && c.peek().kind == textToken: // MySQL prints each text's character set
		case !t.is("(", ")", "[", "]", "array"):
			rest = append(rest, t)
		}
	}
	return rest
}

func addCheck(find func(string) *field, condition cursor) bool {
	c, kind := bare(condition), "range"
	if c.peek().is(lengthFunctions...) && len(c) > 1 && find(c[1].text) != nil {
		c, kind = c[1:], "length"
	}
	f := find(c.next().text)
	switch {
	case f == nil:
		return false
	case len(c) == 3 && c.take("is not null"):
		f.notNull = true
	case kind == "range" && (c.take("in") || c.take("= any")):
		return addValues(f, c)
	case len(c) == 4 && c[0].is("between") && isNumber(c[1]) && isNumber(c[3]):
		return addBound(f, kind, ">=", c[1].text) && addBound(f, kind, "<=", c[3].text)
	case len(c) == 2 && isNumber(c[1]):
		return addBound(f, kind, c[0].text, c[1].text)
	case len(c) == 2 && kind == "range" && c[1].kind != textToken && find(c[1].text) != nil && boundKeys[c[0].text] != "" && isNumeric(f):
		f.constrain("fieldRange", boundKeys[c[0].text], yamldoc.NewText(find(c[1].text).name))
	default:
		return false
	}
	return true
}

var numeral = regexp.MustCompile(`^-?\d`)

func isNumber(t token) bool { return t.kind == wordToken && numeral.MatchString(t.text) }

var boundKeys = map[string]string{">=": "gte", ">": "gt", "<=": "lte", "<": "lt"}

func isNumeric(f *field) bool {
	t, _ := contract.ParseType(f.dataType) // the importer wrote it
	return t.IsNumeric()
}

func addBound(f *field, kind, operator, number string) bool {
	length, err := strconv.Atoi(number)
	switch {
	case kind == "range" && isNumeric(f) && boundKeys[operator] != "":
		f.constrain(kind, boundKeys[operator], yamldoc.NewPlain(number))
	case kind == "length" && f.dataType == "string" && err == nil && (boundKeys[operator] != "" || operator == "="):
		length += map[string]int{">": 1, "<": -1}[operator]
		if operator[0] != '<' {
			f.constrain(kind, "min", yamldoc.NewPlain(strconv.Itoa(length)))
		}
		if operator[0] != '>' {
			f.constrain(kind, "max", yamldoc.NewPlain(strconv.Itoa(length)))
		}
	default:
		return false
	}
	return true
}

func addValues(f *field, list cursor) bool {
	var values *node
	for _, item := range list.split(",") {
		switch {
		case len(item) == 1 && isNumeric(f) && isNumber(item[0]):
			values = values.Append(yamldoc.NewPlain(item[0].text))
		case len(item) == 1 && f.dataType == "string" && item[0].kind == textToken:
			values = values.Append(yamldoc.NewText(item[0].text))
		default:
			return false
		}
	}
	if values != nil {
		f.constrain("oneOf", "values", values)
	}
	return values != nil
}
