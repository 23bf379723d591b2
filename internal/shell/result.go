package shell

import (
	"hash/crc32"
	"slices"
	"strings"

	"coco/internal/text"
)

// Result is how a command or another call ended.
type Result struct {
	Failed bool
	// Erred is set if a command met an obstacle, or only showed one, as in a log.
	// One means nothing. A check's verdict and a mistyped look-up are no obstacles.
	Erred bool
	// Cause is equal for failures with one cause, and never 0 for a failure.
	Cause uint32
	// Line is the line that tells most about a failure, and Gist its whole output on one line.
	Line, Gist string
	// Unproved is set for a check that did not fail, if the line hid its exit status and does not print a pass
	// at its end, or if it ran on other files than those that the line leaves.
	Unproved bool
	// Pending is set if a short output says that something is still under way.
	Pending bool
	// Faults counts the lines in which a check reports a failure. Fewer is progress.
	Faults int
	// Findings stand for the first of those lines, whatever their numbers.
	Findings []uint32
	// Commit and Subject are those of the last commit that the output reports.
	Commit, Subject string
}

const maxFindings = 50

// Result judges a command by its exit status and by what it printed. A search
// with no match has not failed, nor has a poll of something pending. A check
// that prints a failure has, even if a pipe hid its exit status.
func (c Command) Result(exitedBadly bool, output, root string) Result {
	var result Result
	if !exitedBadly && c.Check == "" && !c.Commits && !c.hidesCrash() && len(output) >= shortOutput {
		return result // most of the bytes that commands print need no reading
	}
	lines := linesOf(output)
	if c.failed(exitedBadly, lines) {
		result = failure(lines, root)
	}
	result.Pending = len(output) < shortOutput && isPending(lines)
	showsError := len(output) < shortOutput && slices.ContainsFunc(lines, opensWithError)
	switch {
	case c.Check != "":
		result.Erred = (result.Failed || showsError) && result.Faults == 0
		result.Unproved = !result.Failed && ((c.hidesVerdict() && !endsInPass(lines)) || c.checksOtherFiles())
	case c.Effect == Looks && slices.ContainsFunc(lines, c.isComplaint), strings.HasPrefix(c.Text, "apply_patch"):
	default:
		result.Erred = result.Failed || exitedBadly && c.Effect != Looks || showsError
	}
	if c.Commits {
		result.Commit, result.Subject = c.reportedCommit(lines)
	}
	return result
}

// Failure describes the error text of a tool that is not a shell.
func Failure(output, root string) Result { return failure(linesOf(output), root) }

func failure(lines []string, root string) Result {
	neverStarted := slices.ContainsFunc(lines, isFalseStart)
	cause := crc32.ChecksumIEEE([]byte(steady(lines, root)))
	result := Result{Failed: true, Cause: max(cause, 1), Line: tellingLine(lines), Gist: gist(lines)}
	for _, line := range lines {
		if !reportsFailure(line) {
			continue
		}
		result.Faults++
		if len(result.Findings) < maxFindings && !neverStarted {
			result.Findings = append(result.Findings, text.Fingerprint(text.Letters(line)))
		}
	}
	return result
}

func (c Command) failed(exitedBadly bool, lines []string) bool {
	switch {
	case c.Check != "" && slices.ContainsFunc(lines, reportsFailure):
		return true
	case c.hidesCrash() && endsInCrash(lines), c.Check != "" && slices.ContainsFunc(lines, isNotFound):
		return true
	case !exitedBadly, isPending(lines), len(lines) > 0 && strings.HasSuffix(lines[len(lines)-1], "^C"):
		return false
	case !c.mayAnswerNo() && !slices.ContainsFunc(c.programs, program.serves):
		return true
	case c.Effect == Looks || c.Check != "":
		return slices.ContainsFunc(lines, c.isComplaint)
	default:
		return slices.ContainsFunc(lines, namesTrouble)
	}
}

func endsInPass(lines []string) bool {
	const lastLines = 6
	const passWords text.Words = "ok pass passed passing success successful successfully succeeded built finished"
	return slices.ContainsFunc(lines[max(len(lines)-lastLines, 0):], func(line string) bool {
		return passWords.HasAny(text.Letters(strings.ToLower(line))) || echoesZero(line)
	})
}

// echoesZero recognises what `echo "exit $?"` prints after a pass.
func echoesZero(line string) bool {
	label, isZero := strings.CutSuffix(strings.ToLower(strings.TrimSpace(line)), "0")
	return isZero && slices.Contains([]string{"exit", "exit code", "exit status", "exit_code", "rc", "status"}, strings.TrimRight(label, " :="))
}

// hidesVerdict reports whether a check can fail without the line's exit status or output having to show it.
func (c Command) hidesVerdict() bool {
	return c.hidesCrash() || slices.ContainsFunc(c.programs, func(p program) bool { return p.unheard && p.isCheck() })
}

// checksOtherFiles recognises `git stash && npm test; git stash pop`, which asks how things were without the work.
func (c Command) checksOtherFiles() bool {
	swapsFiles := func(p program) bool {
		verb, _ := p.subcommand()
		return p.name == "git" && among(verb, "stash checkout switch")
	}
	for at, p := range slices.Backward(c.programs) {
		if p.isCheck() {
			return slices.ContainsFunc(c.programs[:at], swapsFiles) && slices.ContainsFunc(c.programs[at:], swapsFiles)
		}
	}
	return false
}

// isFalseStart recognises a check that was asked for by a wrong name or in the wrong folder, and so checked nothing.
func isFalseStart(line string) bool {
	return text.ContainsAny(line, "Missing script", "NO_SCRIPT", "TS5058", "could not find `Cargo.toml`", "Could not read package.json")
}

// hidesCrash reports whether a program that may end in an exception runs into a pipe.
func (c Command) hidesCrash() bool {
	return slices.ContainsFunc(c.programs, func(p program) bool {
		return p.piped && (isPython(p.name) || p.name == "node" || p.isCheck())
	})
}

// isNotFound recognises the shell's word that a program does not exist.
func isNotFound(line string) bool {
	return text.HasAnyPrefix(line, "sh:", "bash:", "/bin/bash:", "zsh:", "(eval):") && strings.Contains(line, "not found")
}

// mayAnswerNo reports whether the exit status may be the answer to a question.
func (c Command) mayAnswerNo() bool {
	for _, p := range slices.Backward(c.programs) {
		switch {
		case p.piped:
		case p.asks():
			return true
		case p.effect() != Looks:
			return false
		}
	}
	return false
}

func (p program) asks() bool {
	verb, _ := p.subcommand()
	return among(p.name, "grep egrep fgrep rg diff cmp test [ which type command pgrep pkill lsof") ||
		p.name == "git" && among(verb, "grep diff check-ignore merge-base config") ||
		among(p.name, "npm pnpm pip pip3") && among(verb, "ls list show outdated")
}

// serves reports whether a project's task runs until it is stopped, which its exit status takes for a failure.
func (p program) serves() bool {
	return runners.Has(p.name) && slices.ContainsFunc(p.args, func(arg string) bool {
		task, _, _ := strings.Cut(arg, ":")
		return among(task, "dev serve preview")
	})
}

// isComplaint recognises a line in which the shell, or a program of the command, says what is wrong.
func (c Command) isComplaint(line string) bool {
	speaker, _, found := strings.Cut(line, ":")
	return found && (among(speaker, "fatal error bash /bin/bash sh zsh (eval)") ||
		slices.ContainsFunc(c.programs, func(p program) bool { return p.name == speaker }))
}

// isPending recognises a poll, such as `gh pr checks`, whose exit status only means "not yet".
func isPending(lines []string) bool {
	return !slices.ContainsFunc(lines, namesTrouble) && slices.ContainsFunc(lines, func(line string) bool {
		line = strings.ToLower(line)
		return text.ContainsAny(line, "in progress", "in_progress") || text.Words("pending queued").HasAny(strings.Fields(line))
	})
}
