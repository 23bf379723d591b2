// Package prompt decides what a prompt is: whose words it holds, whether it
// stands by itself or leans on what came before, and which rules it lays down.
//
// Wording is only a hint, and the word lists cover the common languages at
// best. The session weighs these hints against what happened in each turn.
package prompt

import (
	"cmp"
	"strings"

	"coco/internal/text"
)

// BriefHeading is the first line of every brief. A prompt that opens with it is coco's, not the person's.
const BriefHeading = "# coco brief"

// BriefSource opens a brief's last line, which names the session that it came from.
const BriefSource = "From session "

// planLead is what Claude Code puts before an approved plan when it starts on it in a clean context.
const planLead = "Implement the following plan:"

// Prompt is one prompt, read.
type Prompt struct {
	// Words are the person's own, without what an editor or client put round them.
	// They are "" if the prompt is a machine's, a brief, or only an attachment.
	Words string
	// Machine is set if the client, a schedule or another agent sent it.
	Machine bool
	// Brief is set if it is a brief with which coco started the client.
	Brief bool
	// From is the session that such a brief names as its source.
	From string
	// Handed is what such a brief passes on.
	Handed Handed

	opening []string // the first words, in lower case
}

// Read reads a prompt as a hook or a transcript gives it.
func Read(raw string) Prompt {
	words := strings.TrimSpace(raw)
	if strings.Contains(words, "\r") { // some terminals end a pasted line with it alone
		words = strings.ReplaceAll(strings.ReplaceAll(words, "\r\n", "\n"), "\r", "\n")
	}
	if strings.HasPrefix(words, BriefHeading+"\n") {
		brief := Prompt{Brief: true, Handed: readHanded(words)}
		if from, signed := strings.CutPrefix(words[strings.LastIndex(words, "\n")+1:], BriefSource); signed {
			brief.From = strings.TrimSuffix(from, ".")
		}
		return brief
	}
	words = withoutPreamble(words)
	if isMachineSent(words) {
		return Prompt{Machine: true}
	}
	return Prompt{Words: words, opening: Split(text.Clip(words, 400))}
}

func isMachineSent(words string) bool {
	const tags text.Words = "task-notification teammate-message agent-message cross-session-message scheduled-task channel tick" +
		" local-command-stdout local-command-stderr local-command-caveat bash-input bash-stdout bash-stderr" +
		" subagent_notification turn_aborted user_shell_command hook_prompt heartbeat"
	return tags.Has(openingTag(words)) || text.HasAnyPrefix(words,
		"This session is being continued from a previous", "[Request interrupted by user", "Stop hook feedback:", "Operation stopped by hook",
		"Caveat: The messages below", "Unknown skill: ", "Unknown slash command: ", "[SYSTEM NOTIFICATION", "# AGENTS.md instructions for ")
}

// Plan is the approved plan that the prompt carries, or "".
func (p Prompt) Plan() string {
	plan, found := strings.CutPrefix(p.Words, planLead)
	if !found {
		return ""
	}
	plan, _, _ = strings.Cut(plan, "\nIf you need specific details from before exiting plan mode")
	return strings.TrimSpace(plan)
}

// Opening is the start of what the person wrote, on one line: a plan's title, or else their words without what they pasted.
func (p Prompt) Opening() string {
	if plan := p.Plan(); plan != "" {
		title, _, _ := strings.Cut(plan, "\n")
		return planLead + " " + strings.TrimLeft(title, "# ")
	}
	return text.Line(cmp.Or(strings.Join(Prose(p.Words), " "), p.Words))
}

// IsCommand reports whether it runs a slash command, as a prompt that opens with a path does not.
func (p Prompt) IsCommand() bool {
	return strings.HasPrefix(p.Words, "/") && len(p.opening) > 0 && strings.Count(p.opening[0], "/") == 1
}

// OwnCommand reports whether it runs one of coco's commands and asks for nothing else.
// Words after a resume are an instruction.
func (p Prompt) OwnCommand() bool {
	if p.Resumes() {
		return p.Continues()
	}
	return text.HasAnyPrefix(p.Words, "$pod checkpoint", "/coco-", "$coco-", "/coco ", "/coco:")
}

// Resumes reports whether it asks coco for the saved task.
func (p Prompt) Resumes() bool {
	return p.Brief || text.HasAnyPrefix(strings.TrimPrefix(strings.ToLower(p.Words), "run "),
		"$pod resume", "/coco-resume", "$coco-resume", "/coco resume", "/coco:coco-resume", "coco resume", "`coco resume")
}
