package forge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"coco/internal/program"
	"coco/internal/shell"
	"coco/internal/text"
)

const (
	sendTimeout = time.Minute
	// hatch3r's labels.
	inProgress = "status:in-progress"
	isReady    = "status:ready"
)

// step is one command of a post.
type step struct {
	words []string
	// output names the variable that keeps what it prints, for a later step.
	output string
	// listsTags says that the output is a list of tags, from which inProgress is dropped.
	listsTags bool
	// instead is run if the step fails with an error that names refused.
	instead []string
	refused string
}

func run(command string, arguments ...[]string) step {
	return step{words: append(strings.Fields(command), slices.Concat(arguments...)...)}
}

func option(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}

func (s step) into(name string) step { return step{words: s.words, output: name} }

// variable stands, at the end of an argument, for an earlier step's output. No
// text of the user's holds the NUL that marks it.
func variable(name string) string { return "\x00" + name }

// String is the step for a POSIX shell.
func (s step) String() string {
	var words []string
	for _, word := range s.words {
		literal, name, hasVariable := strings.Cut(word, "\x00")
		if strings.Contains(literal, "\n") { // shell.Quote would write $'\n', which dash does not read
			literal = "'" + strings.ReplaceAll(literal, "'", `'\''`) + "'"
		} else if literal != "" {
			literal = shell.Quote(literal)
		}
		if hasVariable {
			literal += `"$` + name + `"`
		}
		words = append(words, literal)
	}
	if s.instead != nil {
		words = append(words, "||", step{words: s.instead}.String())
	}
	if s.listsTags {
		words = append(words, "| sed 's/"+inProgress+"; //; s/;* *"+inProgress+"$//'")
	}
	if s.output != "" {
		return s.output + "=$(" + strings.Join(words, " ") + ")"
	}
	return strings.Join(words, " ")
}

// Commands returns the commands as a person would type them.
func (p *Post) Commands() []string {
	var commands []string
	for _, s := range p.steps {
		commands = append(commands, s.String())
	}
	return commands
}

// Send runs the commands, with no shell, up to the first that fails. It returns
// those that remain. None is tried twice, as that could post the comment twice.
func (p *Post) Send() (remaining []string, err error) {
	remaining = p.Commands()
	if p.Refusal != nil {
		return remaining, p.Refusal
	}
	outputs := map[string]string{}
	for i, s := range p.steps {
		output, err := s.execute(p.dir, outputs)
		switch {
		case errors.Is(err, program.ErrMissing):
			return remaining, fmt.Errorf("%s is not on PATH", s.words[0])
		case err != nil:
			return remaining, err
		case s.output == "":
			remaining = p.Commands()[i+1:] // after a look-up they stay, as a later command needs its output
		case strings.ContainsAny(output, `"%`):
			return remaining, fmt.Errorf("%s printed %q, which is not safe to pass on", s.words[0], text.Clip(output, 80))
		default:
			outputs[s.output] = output
		}
	}
	return nil, nil
}

func (s step) execute(dir string, outputs map[string]string) (string, error) {
	args := slices.Clone(s.words[1:])
	for at, arg := range args {
		literal, name, _ := strings.Cut(arg, "\x00")
		args[at] = literal + outputs[name]
	}
	output, err := program.Run{Name: s.words[0], Args: args, Dir: dir, Timeout: sendTimeout}.Output()
	if err != nil && s.instead != nil && strings.Contains(err.Error(), s.refused) {
		return step{words: s.instead}.execute(dir, outputs)
	}
	output = text.Line(output)
	if s.listsTags {
		output = strings.Join(slices.DeleteFunc(strings.Split(output, "; "), func(tag string) bool { return tag == inProgress }), "; ")
	}
	return output, err
}
