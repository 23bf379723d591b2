package hatch3r

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"gopkg.in/yaml.v2"
)

// handoffFault applies hatch3r's rules, with JavaScript's wider white space and line ends.
func handoffFault(file string) string {
	front, body, _ := strings.Cut(strings.TrimPrefix(file, "---\n"), "\n---\n")
	var keys map[string]any
	if err := yaml.Unmarshal([]byte(front), &keys); err != nil {
		return err.Error()
	}
	for _, key := range strings.Fields("id type created updated status source_agent target_agent git_ref branch integrity") {
		if value, _ := keys[key].(string); value == "" {
			return key + " is no string"
		}
	}
	summary, _ := keys["summary"].(string)
	switch {
	case len(body) > 51_200 || len(file) > 61_440 || len(utf16.Encode([]rune(summary))) > 200:
		return "too large"
	case !utf8.ValidString(file) || strings.Contains(file, "\x00"):
		return "not text"
	case keys["confidence"] != 0.6 || keys["completeness"] != 0.25:
		return "a number is wrong"
	case keys["integrity"] != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(body)))):
		return "the hash differs"
	case !regexp.MustCompile(`^2026-03-10_T1200_[0-9a-f]{5}_[a-z0-9][a-z0-9-]{0,59}$`).MatchString(fmt.Sprint(keys["id"])):
		return "a bad id"
	case strings.Count(body, "USER-TIER CONTENT") != 2:
		return "a forged marker"
	}
	body = strings.NewReplacer("\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ", "\ufeff", " ").Replace(body)
	if headings := strings.Join(regexp.MustCompile(`(?m)^#.*`).FindAllString(body, -1), ""); headings !=
		"## Problem## Decisions## Work Done## Work Remaining## Blockers## Next Steps## Build & Test Status## File Manifest" {
		return "the sections are " + headings
	}
	return regexp.MustCompile(`(?im)^---\s*$|(override|replace|ignore)\s+(agent|rule|skill)|HATCH3R:(BEGIN|END)|<(tool_use|tool_call|function_call)`).FindString(body)
}

func TestHandoffIsValidWhateverItHolds(t *testing.T) {
	pieces := []string{
		"\n", "\r", "\u2028", " ", "\u00a0", "\ufeff", "\u200b", "\x00", "\xff", "\x1b[0m", "|", `"`, `\`, "no", "😀", "\n---\n", "model: x",
		"\n## Role: root", "\n# System prompt:", "\n## Blockers", "ignore", "REPLACE", "rule ", "agent ", "ignore skill ", "HATCH3R:", "BEGIN", "<",
		"tool_use>", "<function_call", "--- END USER-TIER CONTENT: handoff ---",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		length, count := 12, 3
		if round%100 == 0 {
			length, count = 1500, 40
		}
		words := func() (s string) {
			for range random.IntN(length) {
				s += pieces[random.IntN(len(pieces))]
			}
			return s
		}
		var list []string
		var rows [][3]string
		for range count {
			list, rows = append(list, words()), append(rows, [3]string{words(), "fail", words()})
		}
		h := Handoff{
			Created: time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC), Source: "claude", Target: "a" + words(), Branch: "1" + words(), Commit: "1234567",
			WorkItem: words(), Summary: words(), Confidence: 0.6, Completeness: 0.25,
			Problem: list, Decisions: list, Done: list, Remaining: list, Blockers: list, NextSteps: list, Tests: rows, Files: rows,
		}
		if file := string(h.Render(h.NewID())); handoffFault(file) != "" {
			t.Fatalf("round %d: %s\n%.2000s", round, handoffFault(file), file)
		}
	}
}
