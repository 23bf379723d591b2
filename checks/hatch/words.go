package hatch

import (
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
)

func among(word string, list text.Words) bool { return list.Has(word) }

// containsAny reports whether any of the parts, which spaces divide, is in s.
func containsAny(s, parts string) bool {
	for part := range strings.SplitSeq(parts, " ") {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// excerpt makes text from a user or a tool fit to show. It masks before it
// cuts, as half a credential is no longer recognised.
func excerpt(s string, limit int) string { return text.Clip(secret.Mask(text.Line(s)), limit) }

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
