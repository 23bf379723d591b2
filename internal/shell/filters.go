package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// The filters here are those with which a line picks a path out of a file of settings, as in `grep ^DB= .env | cut -d= -f2`.

// matchingLines is what grep prints of its input or of one small file, if its flags and its pattern are plain.
func (r *reader) matchingLines(p program) (lines []string, isPlain bool) {
	operands := p.operands("")
	hasOtherFlags := slices.ContainsFunc(p.args, func(arg string) bool { return strings.HasPrefix(arg, "-") && !among(arg, "-v -E -h") })
	if p.name != "grep" || hasOtherFlags || len(operands) == 0 || len(operands) > 2 {
		return nil, false
	}
	input := p.input
	if len(operands) == 2 {
		input = r.content(p.dir, operands[1])
	}
	// These mean other things to grep than they do here.
	if !isKnown(input+operands[0]) || strings.ContainsAny(operands[0], `\+?|({`) {
		return nil, false
	}
	pattern, err := regexp.Compile(operands[0])
	if err != nil {
		return nil, false
	}
	return slices.DeleteFunc(itemsOf(input), func(line string) bool { return pattern.MatchString(line) == p.has("-v") }), true
}

// cutter returns what `cut -d D -f N` or `-f N-` makes of a line.
func (p program) cutter() func(line string) string {
	options := p.options("-d -f")
	delimiter := options.value("-d")
	number, takesRest := strings.CutSuffix(options.value("-f"), "-")
	field, err := strconv.Atoi(number)
	return func(line string) string {
		fields := strings.Split(line, delimiter)
		switch {
		case err != nil, delimiter == "", field < 1, field > len(fields), !isKnown(line):
			return unknown
		case takesRest:
			return strings.Join(fields[field-1:], delimiter)
		default:
			return fields[field-1]
		}
	}
}

// queried is the string that `jq -r .a.b` prints.
func (r *reader) queried(p program) string {
	operands := p.operands("")
	keys, isPath := strings.CutPrefix(first(operands), ".")
	if !isPath || !p.hasShort("r") || !isName(strings.ReplaceAll(keys, ".", "")) {
		return unknown
	}
	document := r.concatenated(program{args: operands[1:], input: p.input, dir: p.dir})
	if value := gjson.Get(document, keys); value.Type == gjson.String {
		return value.Str
	}
	return unknown
}
