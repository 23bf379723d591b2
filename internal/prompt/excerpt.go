package prompt

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Excerpt cuts a prompt or a plan to limit characters. It keeps what the person wrote before what
// they pasted, of a paste the lines that name an error, and of a document its outline.
// Stack traces and drawings are cut even where they would fit.
func Excerpt(words string, limit int) string {
	return pickLines(withoutBulk(words), limit, weighWritten)
}

func weighWritten(lines []string) []weight {
	const trouble text.Words = "error fail panic exception fatal cannot expected denied"
	const mostErrors, sameOpening = 4, 60
	weights := make([]weight, len(lines))
	// A plan's code is no paste, and speaks of errors that nobody has seen.
	isOutlined := len(lines) > 1 && (strings.HasPrefix(lines[0], "# ") || lines[0] == planLead)
	inCode, errors, openings := false, 0, map[string]bool{}
	for i, line := range lines {
		fence := isFence(line)
		pasted := inCode || fence || isPasted(line)
		inCode = inCode != fence
		opening := text.Clip(line, sameOpening)
		isRepeat := openings[opening]
		openings[opening] = true
		switch {
		case isRepeat && i < len(lines)-1 && !isItem(line): // a program has said the same of something else
			weights[i] = sample
		case i == 0 || (!pasted && (i == 1 || i == len(lines)-1)):
			weights[i] = central
		case !pasted && isHeading(line):
			weights[i] = heading
		case isFrame(line) && !isOutlined: // a function's name may speak of errors
			weights[i] = sample
		case isDrawing(line):
			weights[i] = needless
		case !isOutlined && errors < mostErrors && trouble.AnyIn(strings.ToLower(line)):
			weights[i] = telling
			errors++
		case !pasted && (isItem(line) || isQuestion(line) || isHeading(lines[i-1])):
			weights[i] = telling
		case !pasted:
			weights[i] = plain
		case !isOutlined:
			weights[i] = sample
		}
	}
	return weights
}

// Answered cuts an agent's message to the part that the prompt replies to: the
// items that it picks by number or letter, the closing question, and then the outline.
func (p Prompt) Answered(message string, limit int) string {
	var choices []string
	for _, word := range strings.FieldsFunc(strings.Join(first(p.opening, 20), " "), isNoLabel) {
		if isChoice(word) || (word == "a" && len(p.opening) <= 3) {
			choices = append(choices, word)
		}
	}
	return pickLines(message, limit, func(lines []string) []weight {
		weights := make([]weight, len(lines))
		inCode, chosen := false, false
		for i, line := range lines {
			fence := isFence(line)
			inCode = inCode != fence
			label := labelOf(line)
			if label != "" || strings.HasPrefix(line, "#") {
				chosen = slices.Contains(choices, label)
			}
			switch {
			case inCode || fence || isDrawing(line) || line == gap:
			case i == len(lines)-1 || (chosen && label != ""):
				weights[i] = central
			case chosen || i == 0 || i >= len(lines)-4 || (len(choices) == 0 && (label != "" || isItem(line))):
				weights[i] = telling
			default:
				weights[i] = plain
			}
		}
		return weights
	})
}

// Outline cuts an agent's message to its opening, its headings and its close.
func Outline(message string, limit int) string { return Prompt{}.Answered(message, limit) }

func isNoLabel(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') && r != '\'' }

// labelOf is the number or letter of a listed item, as in "2.", "**Option B:**" or "| 3 |".
func labelOf(line string) string {
	if strings.HasPrefix(line, "  ") {
		return ""
	}
	start := strings.TrimLeft(strings.ToLower(line[:min(len(line), 32)]), "#*|-( ")
	rest := start
	for _, noun := range [...]string{"option", "approach", "issue", "step", "方案"} {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, noun), " #")
	}
	end := strings.IndexFunc(rest+" ", isNoLabel)
	label := rest[:end]
	isMarked := rest != start || text.HasAnyPrefix(rest[end:], ". ", ".*", ")", ":", " |", "*", "、")
	if !isMarked || (label != "a" && !isChoice(label)) {
		return ""
	}
	return label
}

// isItem recognises a heading, or a numbered step that is not nested.
func isItem(line string) bool {
	return isHeading(line) || strings.HasPrefix(line, "**") || labelOf(line) != ""
}

func isHeading(line string) bool { return text.HasAnyPrefix(line, "# ", "## ", "### ") }
