package install

import (
	"strings"

	"coco/internal/workspace"
)

// block marks lines as coco's in a file that it shares with the user.
func block(lines ...string) string {
	return workspace.BlockStart + "\n" + strings.Join(lines, "\n") + "\n" + workspace.BlockEnd + "\n"
}

// findBlock locates the first whole block. A start without an end is not one,
// so that a damaged marker never costs the user a line.
func findBlock(content string) (start, end int, found bool) {
	start = -1
	for line := range strings.Lines(content) {
		at := end
		end += len(line)
		marker := strings.TrimSpace(line)
		switch {
		case marker == workspace.BlockStart:
			start = at
		case marker == workspace.BlockEnd && start >= 0:
			return start, end, true
		}
	}
	return 0, 0, false
}

// withBlock renews the block in place, or adds it at the end.
func withBlock(content, marked string) string {
	if start, end, found := findBlock(content); found {
		return content[:start] + marked + content[end:]
	}
	return endingInNewline(content) + marked
}

func withoutBlocks(content string) string {
	for {
		start, end, found := findBlock(content)
		if !found {
			return content
		}
		content = content[:start] + content[end:]
	}
}

func blockLines(content string) []string {
	start, end, found := findBlock(content)
	if !found {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(content[start:end], "\r", "")), "\n")
	return lines[1 : len(lines)-1]
}

func endingInNewline(content string) string {
	if content == "" || strings.HasSuffix(content, "\n") {
		return content
	}
	return content + "\n"
}
