package hatch

import (
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
)

// excerpt makes text from a user or a tool fit to show. It masks before it
// cuts, as half a credential is no longer recognised.
func excerpt(s string, limit int) string { return text.Clip(secret.Mask(text.Line(s)), limit) }

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
