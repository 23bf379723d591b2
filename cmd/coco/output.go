package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/term"

	"coco/internal/text"
)

// styled is text that is already safe for a terminal, and may hold colour.
type styled string

func paint(s string, attributes ...color.Attribute) styled {
	return styled(color.New(attributes...).Sprint(text.Clean(s)))
}

func bold(s string) styled    { return paint(s, color.Bold) }
func faint(s string) styled   { return paint(s, color.Faint) }
func good(s string) styled    { return paint(s, color.FgGreen) }
func caution(s string) styled { return paint(s, color.FgYellow) }
func bad(s string) styled     { return paint(s, color.FgRed, color.Bold) }
func typed(s string) styled   { return paint(s, color.FgCyan) } // a command for the user to run

// inline is a command inside a sentence, which needs marking even without colour.
func inline(command string) styled {
	if color.NoColor {
		command = "`" + command + "`"
	}
	return typed(command)
}

// compose formats text for a terminal. Every argument that is not styled or a
// number loses its control characters, so no caller has to remember.
func compose(format string, args ...any) styled {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case styled, int, int64, float64:
			safe[i] = arg
		default:
			safe[i] = text.Clean(fmt.Sprint(arg))
		}
	}
	return styled(fmt.Sprintf(format, safe...))
}

// say prints one line.
func say(format string, args ...any) { _, _ = fmt.Fprintln(color.Output, compose(format, args...)) }

const labelWidth = 10

// field prints one labelled line of a report; "" continues the one above.
func field(label, format string, args ...any) {
	say("%s%s", bold(fmt.Sprintf("%-*s", labelWidth, label)), compose(format, args...))
}

// hanging prints a wrapped sentence after a lead that is indent columns wide.
func hanging(lead styled, indent int, sentence string) {
	say("%s%s", lead, strings.ReplaceAll(text.Wrap(text.Line(sentence), 80-indent), "\n", "\n"+strings.Repeat(" ", indent)))
}

// foldedField is field for a sentence that may need wrapping.
func foldedField(tint func(string) styled, label, sentence string) {
	hanging(tint(label)+styled(strings.Repeat(" ", labelWidth-len(label))), labelWidth, sentence)
}

// complain prints to stderr. Only a terminal gets wrapped lines, so that logs stay searchable.
func complain(message string) {
	lines := strings.Split(text.Clean(message), "\n")
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width >= 40 {
		for i, line := range lines {
			if !strings.HasPrefix(line, " ") {
				lines[i] = text.Wrap(line, width-1)
			}
		}
	}
	fmt.Fprintln(os.Stderr, strings.Join(lines, "\n"))
}

// warn names a fault that the command carries on past.
func warn(fault error) { complain("coco: warning: " + fault.Error()) }

// printJSON prints a struct as one object that starts with "schema": 1.
func printJSON[Report any](report Report) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := os.Stdout.WriteString("{\n  \"schema\": 1," + strings.TrimPrefix(encoded.String(), "{"))
	return err
}

// orNull turns a zero value, which means unknown, into JSON's null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// orEmpty keeps a list without items from becoming JSON's null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
