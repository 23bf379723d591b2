package shell

import "strings"

// sedLooks knows the scripts that print lines or substitute, and no others.
func (p program) sedLooks() bool {
	for _, arg := range p.args {
		if strings.HasPrefix(arg, "-") && strings.Trim(arg, "-nEr") != "" {
			return false
		}
	}
	operands := p.operands("")
	if len(operands) == 0 {
		return false
	}
	return !sedMayWrite(operands[0])
}

func sedMayWrite(script string) bool {
	for script != "" {
		switch {
		case script[0] == '/':
			script = afterDelimiters(script, 1)
		case script[0] == 's' && len(script) > 1:
			script = strings.TrimLeft(afterDelimiters(script[1:], 2), "gI")
		case strings.IndexByte("0123456789,$+~!;{} pdq=", script[0]) >= 0:
			script = script[1:]
		default:
			return true
		}
	}
	return false
}

// afterDelimiters skips the parts that the script's first byte delimits. Where
// sed might end them elsewhere, it returns a command that writes.
func afterDelimiters(script string, parts int) string {
	inBrackets := false
	for i := 1; i < len(script); i++ {
		switch script[i] {
		case '\\':
			i++
		case '[', ']':
			inBrackets = script[i] == '['
		case script[0]:
			if inBrackets {
				return "w"
			}
			parts--
			if parts == 0 {
				return script[i+1:]
			}
		}
	}
	return "w"
}
