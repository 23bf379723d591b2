package watch

import (
	"strings"
	"unicode"

	"coco/internal/cocoplus"
	"coco/internal/prompt"
)

// Reply is what a typed answer amounts to.
type Reply struct {
	assents  bool // it opens with a yes
	Declines bool // it opens with a no
	Reasoned bool // it says more than that
	Words    int
}

// ReadReply tells a bare yes or no from an answer with something to say.
func ReadReply(typed string) Reply {
	read := prompt.ReadReply(typed)
	if read == (prompt.Reply{}) {
		return Reply{}
	}
	return Reply{assents: read.Assents, Declines: read.Declines, Reasoned: read.Reasoned, Words: len(strings.Fields(typed))}
}

// question is a CocoPlus question that the agent's last answer ended on.
type question struct {
	Type     string `json:"type"`
	Finding  string `json:"finding,omitempty"`
	Blocking bool   `json:"blocking,omitempty"`
}

// questionIn recognises the wording that CocoPlus's skills have the agent print.
func questionIn(answer string) question {
	lower := strings.ToLower(answer)
	asksToContinue := strings.Contains(strings.ReplaceAll(lower, " ", ""), "yes/no/pause")
	announces := func(kind string) bool {
		for line := range strings.Lines(answer) {
			line = strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
			// In lower case it may be talk of `coco checkpoint --full`.
			if strings.HasPrefix(strings.ToUpper(line), kind+" CHECKPOINT") && (asksToContinue || strings.HasPrefix(line, kind)) {
				return true
			}
		}
		return false
	}
	asked := findingIn(answer)
	if asked.Finding != "" {
		return asked
	}
	switch {
	case announces("MANDATORY"):
		return question{Type: typeMandatory}
	case announces("FULL"):
		return question{Type: typeFull}
	case announces("SLIM"), asksToContinue:
		return question{Type: typeSlim}
	case strings.Contains(lower, "classification look right"), strings.Contains(lower, "override <stage-id>"):
		return question{Type: typeClassification}
	case declaredWords(answer) > 0:
		return question{Type: typeDeclaration}
	}
	return question{}
}

func findingIn(answer string) (asked question) {
	for line := range strings.Lines(answer) {
		if strings.Contains(strings.ToLower(line), "acknowledge finding") {
			id := cocoplus.FindingID(line)
			if id != "" {
				asked = question{Type: TypeAck, Finding: id, Blocking: strings.Contains(line, "BLOCKING")}
			}
		}
	}
	return asked
}

// declaredWords measures the `UNCERTAIN: ... | ASSUMPTION: ...` lines of a text.
func declaredWords(typed string) (words int) {
	for line := range strings.Lines(typed) {
		_, rest, uncertain := strings.Cut(strings.ToUpper(line), "UNCERTAIN:")
		doubt, assumption, assumes := strings.Cut(rest, "ASSUMPTION:")
		if uncertain && assumes {
			words += len(strings.Fields(strings.NewReplacer("|", " ", "*", " ").Replace(doubt + " " + assumption)))
		}
	}
	return words
}

// overridesIn counts the `override <stage-id> <hitl|afk>` lines of a prompt, and
// reports whether it says anything else.
func overridesIn(typed string) (count int, reasoned bool) {
	words := strings.Fields(strings.ToLower(typed))
	for len(words) >= 3 && words[0] == "override" {
		class := strings.TrimRight(words[2], ".,;:")
		if class != "hitl" && class != "afk" {
			break
		}
		count, words = count+1, words[3:]
	}
	return count, ReadReply(strings.Join(words, " ")).Reasoned
}
