package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"coco/internal/text"
)

// progress is a file that shows on the terminal how much of it has been read,
// once the wait is long enough to notice.
type progress struct {
	file       *os.File
	size, read int64
	next       time.Time // of the next update
	shown      bool
}

func newProgress(file *os.File) *progress {
	p := &progress{file: file, next: time.Now().Add(150 * time.Millisecond)}
	if info, err := file.Stat(); err == nil && term.IsTerminal(int(os.Stderr.Fd())) {
		p.size = info.Size()
	}
	return p
}

func (p *progress) Read(buffer []byte) (int, error) {
	read, err := p.file.Read(buffer)
	p.read += int64(read)
	if p.size > 0 && time.Now().After(p.next) {
		fmt.Fprintf(os.Stderr, "\rReading %s MB… %s", text.Number(int(p.size/1e6)), text.Percent(min(float64(p.read)/float64(p.size), 1)))
		p.next, p.shown = time.Now().Add(50*time.Millisecond), true
	}
	return read, err
}

func (p *progress) finish() {
	if p.shown {
		fmt.Fprintf(os.Stderr, "\r%40s\r", "")
	}
}

// screenWidth is the terminal's width, or 80.
func screenWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width >= 40 {
		return width
	}
	return 80
}
