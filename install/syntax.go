package install

import (
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"coco/internal/agent"
	"coco/internal/jsonedit"
)

// rejectedSyntax names what a settings file holds that coco can read and the client cannot, or is "".
func rejectedSyntax(setup agent.Setup, settings file) string {
	content, _ := settings.text()
	var found []string
	if setup.Rejects.ByteOrderMark && settings.data != "" && settings.data[0] >= utf8.RuneSelf {
		found = append(found, "a byte order mark")
	}
	var comments, commas bool
	root, _ := hujson.Parse([]byte(content + "\n"))
	isComment := func(extra hujson.Extra) bool { return !extra.IsStandard() }
	for value := range root.All() {
		comments = comments || isComment(value.BeforeExtra) || isComment(value.AfterExtra)
		switch container := value.Value.(type) {
		case *hujson.Object:
			comments = comments || isComment(container.AfterExtra)
		case *hujson.Array:
			comments = comments || isComment(container.AfterExtra)
		}
		inner := jsonedit.Items(value)
		if len(inner) > 0 && inner[len(inner)-1].Value.AfterExtra != nil {
			commas = true
		}
	}
	if setup.Rejects.Comments && comments {
		found = append(found, "comments")
	}
	if setup.Rejects.TrailingCommas && commas {
		found = append(found, "trailing commas")
	}
	return strings.Join(found, " and ")
}
