package screen

import (
	"fmt"

	"github.com/fatih/color"

	"coco/internal/text"
)

// Styled is text that is already safe for a terminal, and may hold colour.
type Styled string

// Paint strips a text's control characters, and colours it where colour is in use.
func Paint(s string, attributes ...color.Attribute) Styled {
	return Styled(color.New(attributes...).Sprint(text.Clean(s)))
}

// Bold marks a heading or a name.
func Bold(s string) Styled { return Paint(s, color.Bold) }

// Faint marks what matters least.
func Faint(s string) Styled { return Paint(s, color.Faint) }

// Good marks what went well.
func Good(s string) Styled { return Paint(s, color.FgGreen) }

// Caution marks what needs a look.
func Caution(s string) Styled { return Paint(s, color.FgYellow) }

// Bad marks what went wrong.
func Bad(s string) Styled { return Paint(s, color.FgRed, color.Bold) }

// Typed marks a command for the user to run.
func Typed(s string) Styled { return Paint(s, color.FgCyan) }

// Inline is a command inside a sentence, which needs marking even without colour.
func Inline(command string) Styled {
	if color.NoColor {
		command = "`" + command + "`"
	}
	return Typed(command)
}

// Compose formats text for a terminal. Every argument that is not Styled or a
// number loses its control characters, so no caller has to remember.
func Compose(format string, args ...any) Styled {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Styled, int, int64, float64:
			safe[i] = arg
		default:
			safe[i] = text.Clean(fmt.Sprint(arg))
		}
	}
	return Styled(fmt.Sprintf(format, safe...))
}
