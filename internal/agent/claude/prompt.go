package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// readPrompt reads a user row that holds no result.
func readPrompt(row *agent.Row, entry rawjson.Fields, content gjson.Result) {
	words := strings.TrimSpace(agent.ContentText(content))
	switch {
	case strings.HasPrefix(words, "[Request interrupted"):
		row.Kind = agent.Interrupt
		return
	case strings.HasPrefix(words, "Operation stopped by hook"): // older clients write the refused prompt, and then this
		row.RewindsTurns = 1
		return
	case entry.Is("isMeta") && entry.Raw("permissionMode") == "" && entry.Raw("origin") == "":
		return // the body of a skill, or a note for the model; a scheduled prompt has a mode
	}
	row.BranchesFrom(entry.Raw("parentUuid"))
	row.Prompt = asTyped(words)
	if row.Prompt != "" || (words == "" && strings.Contains(content.Raw, `"image"`)) {
		row.Kind, row.Machine = agent.Prompt, isMachineRow(entry, row.Prompt)
	}
}

func isMachineRow(entry rawjson.Fields, prompt string) bool {
	origin := entry.In("origin").Text("kind")
	return entry.Is("isMeta") || (origin != "" && origin != "human") || isMachine(prompt)
}

// localCommands run in the client, and reach neither the prompt hook nor the model.
const localCommands = " add-dir agents autocompact chrome clear color compact config context copy cost diff doctor effort exit export extra-usage fast" +
	" feedback help hooks ide install-github-app login logout mcp memory model output-style permissions plan plugin quit release-notes" +
	" reload-plugins remote-control rename resume rewind sandbox skills stats status tasks terminal-setup theme upgrade usage vim "

// asTyped is the prompt that the hook gets, or "" for a row that fires none.
func asTyped(words string) string {
	if strings.HasPrefix(words, "<command-") {
		name := strings.TrimPrefix(tagged(words, "command-name"), "/")
		if name == "" || strings.Contains(localCommands, " "+name+" ") {
			return ""
		}
		return strings.TrimSpace("/" + name + " " + tagged(words, "command-args"))
	}
	for strings.HasPrefix(words, "<system-reminder>") {
		_, rest, _ := strings.Cut(words, "</system-reminder>")
		words = strings.TrimSpace(rest)
	}
	if text.HasAnyPrefix(words, "<local-command", "<bash-", "Caveat: The messages below", "This session is being continued") {
		return ""
	}
	return words
}

func tagged(words, tag string) string {
	_, rest, _ := strings.Cut(words, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
