package templates

import "embed"

//go:embed completion
var completions embed.FS

// Completion returns a shell's completion script, and whether there is one.
func Completion(shell string) (script string, known bool) {
	data, err := completions.ReadFile("completion/" + shell)
	return string(data), err == nil
}
