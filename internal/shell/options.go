package shell

import (
	"strings"

	"coco/internal/text"
)

// options is a program's arguments, read as getopt does.
type options struct {
	operands []string
	values   []option // of the flags that take one
}

type option struct{ flag, value string }

// options reads `-o x`, `-ox`, `-so x`, `--out x` and `--out=x` alike, given the flags that take a value.
func (p program) options(valued text.Words) options {
	var o options
	for i := 0; i < len(p.args); i++ {
		arg := p.args[i]
		if arg == "--" {
			o.operands = append(o.operands, p.args[i+1:]...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			o.operands = append(o.operands, arg)
			continue
		}
		flag, value, isAttached := splitFlag(arg, valued)
		if flag == "" {
			continue
		}
		if !isAttached && i+1 < len(p.args) {
			i++
			value = p.args[i]
		}
		o.values = append(o.values, option{flag, value})
	}
	return o
}

// splitFlag finds in an argument the flag that takes a value; "" if there is none.
func splitFlag(arg string, valued text.Words) (flag, value string, isAttached bool) {
	if valued.Has(arg) {
		return arg, "", false
	}
	if strings.HasPrefix(arg, "--") {
		if flag, value, isAttached = strings.Cut(arg, "="); isAttached {
			return flag, value, true
		}
		return "", "", false
	}
	for i := 1; i < len(arg); i++ {
		if flag := "-" + arg[i:i+1]; valued.Has(flag) {
			return flag, arg[i+1:], i+1 < len(arg)
		}
	}
	return "", "", false
}

// all returns the values of any of the flags.
func (o options) all(flags text.Words) (values []string) {
	for _, given := range o.values {
		if flags.Has(given.flag) {
			values = append(values, given.value)
		}
	}
	return values
}

// value returns the first of those, or "".
func (o options) value(flags text.Words) string { return first(o.all(flags)) }

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func afterFirst(words []string) []string { return words[min(1, len(words)):] }
