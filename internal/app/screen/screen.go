// Package screen writes for people and for programs. No text reaches a terminal with its control characters.
package screen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/term"

	"coco/internal/text"
)

// Screen is where a command's results and its complaints go.
type Screen struct {
	io.Writer
	IsTerminal bool
	// Width and Height are the room for results. The height leaves a line for the shell's prompt.
	Width, Height int

	errors      io.Writer
	errorsWidth int // 0 unless they go to a terminal
}

const (
	usualWidth  = 80
	usualHeight = 40
	// narrowest is the least width that is believed.
	narrowest = 40
)

// New returns a screen that is no terminal.
func New(results, errors io.Writer) *Screen {
	return &Screen{Writer: results, Width: usualWidth, Height: usualHeight, errors: errors}
}

// Standard returns the screen of standard output and standard error.
func Standard() *Screen {
	s := New(os.Stdout, os.Stderr)
	s.IsTerminal = term.IsTerminal(int(os.Stdout.Fd()))
	if s.IsTerminal {
		s.Writer = color.Output // it translates colours for an old Windows console
	}
	width, height, _ := term.GetSize(int(os.Stdout.Fd()))
	if width >= narrowest {
		s.Width = width
	}
	if height > 0 {
		s.Height = height - 1
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		s.errorsWidth = usualWidth
		if width, _, _ := term.GetSize(int(os.Stderr.Fd())); width >= narrowest {
			s.errorsWidth = width
		}
	}
	return s
}

// Say prints one line.
func (s *Screen) Say(format string, args ...any) { _, _ = fmt.Fprintln(s, Compose(format, args...)) }

// Ask prints a question, and leaves the line open for its answer.
func (s *Screen) Ask(format string, args ...any) { _, _ = fmt.Fprint(s, Compose(format, args...)) }

// LabelWidth is the room for a field's label.
const LabelWidth = 10

// Field prints one labelled line of a report; "" continues the one above.
func (s *Screen) Field(label, format string, args ...any) {
	s.Say("%s%s", Bold(fmt.Sprintf("%-*s", LabelWidth, label)), Compose(format, args...))
}

// Hanging prints a wrapped sentence after a lead that is indent columns wide.
func (s *Screen) Hanging(lead Styled, indent int, sentence string) {
	s.Say("%s%s", lead, strings.ReplaceAll(text.Wrap(text.Line(sentence), usualWidth-indent), "\n", "\n"+strings.Repeat(" ", indent)))
}

// FoldedField is Field for a sentence that may need wrapping.
func (s *Screen) FoldedField(tint func(string) Styled, label, sentence string) {
	s.Hanging(tint(label)+Styled(strings.Repeat(" ", LabelWidth-len(label))), LabelWidth, sentence)
}

// Complain prints apart from the results. Only a terminal gets wrapped lines, so that logs stay searchable.
func (s *Screen) Complain(message string) {
	lines := strings.Split(text.Clean(message), "\n")
	for i, line := range lines {
		if s.errorsWidth > 0 && !strings.HasPrefix(line, " ") {
			lines[i] = text.Wrap(line, s.errorsWidth-1)
		}
	}
	_, _ = fmt.Fprintln(s.errors, strings.Join(lines, "\n"))
}

// Warn names a fault that the command carries on past.
func (s *Screen) Warn(fault error) { s.Complain("coco: warning: " + fault.Error()) }

// JSON prints a struct as one object that starts with "schema": 1.
func (s *Screen) JSON(report any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(s, "{\n  \"schema\": 1,"+strings.TrimPrefix(encoded.String(), "{"))
	return err
}
