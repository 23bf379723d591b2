package git

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"

	"coco/internal/workspace"
)

// Ignores answers any number of questions about the ignore rules with one git
// process, which the first question starts.
type Ignores struct {
	repo      Repo
	questions *os.File
	answers   *bufio.Reader
	output    *io.PipeReader
}

// Ignores returns a way to ask what is ignored. It must be closed.
func (r Repo) Ignores() *Ignores { return &Ignores{repo: r} }

// Asked reports whether git has been started.
func (i *Ignores) Asked() bool { return i.questions != nil }

// Among returns those of the paths that the rules ignore, tracked or not.
func (i *Ignores) Among(paths []string) (ignored []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if err := i.start(); err != nil {
		return nil, err
	}
	// git answers as it reads, so both pipes must move at once. "./" keeps a
	// name that starts with a colon from reading as pathspec magic.
	go func() { _, _ = i.questions.WriteString("./" + strings.Join(paths, "\x00./") + "\x00") }()
	for _, path := range paths {
		var fields [4]string // source, line, pattern, path
		for field := range fields {
			if fields[field], err = i.answers.ReadString(0); err != nil {
				return nil, err
			}
		}
		if pattern := fields[2]; pattern != "\x00" && pattern[0] != '!' {
			ignored = append(ignored, path)
		}
	}
	return ignored, nil
}

func (i *Ignores) start() error {
	if i.Asked() {
		return nil
	}
	input, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	output, answers := io.Pipe()
	i.questions, i.output, i.answers = questions, output, bufio.NewReader(output)
	go func() {
		defer input.Close()
		answers.CloseWithError(i.repo.withEnv("GIT_FLUSH=1").stream(input, answers, "check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin"))
	}()
	return nil
}

// Close lets git end.
func (i *Ignores) Close() {
	if i.Asked() {
		_ = i.questions.Close()
		_ = i.output.Close()
	}
}

// Ignored returns those of the paths that the rules ignore, tracked or not.
func (r Repo) Ignored(paths []string) ([]string, error) {
	ignores := r.Ignores()
	defer ignores.Close()
	return ignores.Among(paths)
}

// UnderRulesIn reads the .gitignore files of another folder in place of the work tree's.
func (r Repo) UnderRulesIn(folder string) Repo {
	r.ws = &workspace.Workspace{Root: folder, GitDir: r.ws.GitDir, CommonDir: r.ws.CommonDir}
	return r.withEnv("GIT_DIR="+r.ws.GitDir, "GIT_WORK_TREE="+folder)
}

// IgnoredFiles lists the untracked files that the rules ignore. It does not go into a folder that is ignored whole.
func (r Repo) IgnoredFiles() ([]string, error) {
	output, err := r.Run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return slices.DeleteFunc(records(output), func(path string) bool { return strings.HasSuffix(path, "/") }), err
}
