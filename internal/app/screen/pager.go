package screen

import (
	"bytes"

	"coco/internal/git"
)

// Paged shows what a function prints in the user's pager, if the results go to a terminal.
func (s *Screen) Paged(show func() error) error {
	if !s.IsTerminal {
		return show()
	}
	var text bytes.Buffer
	terminal := s.Writer
	s.Writer = &text
	err := show()
	s.Writer = terminal
	if text.Len() > 0 && !git.Page(text.Bytes()) {
		_, _ = text.WriteTo(terminal)
	}
	return err
}
