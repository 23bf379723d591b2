package screen

import (
	"fmt"
	"io"
	"os"
	"time"

	"coco/internal/text"
)

// Progress is a file that shows on the terminal how much of it has been read,
// once the wait is long enough to notice.
type Progress struct {
	terminal   io.Writer
	file       *os.File
	size, read int64
	next       time.Time // of the next update
	shown      bool
}

// Progress wraps a file that is about to be read.
func (s *Screen) Progress(file *os.File) *Progress {
	p := &Progress{terminal: s.errors, file: file, next: time.Now().Add(150 * time.Millisecond)}
	if info, err := file.Stat(); err == nil && s.errorsWidth > 0 {
		p.size = info.Size()
	}
	return p
}

func (p *Progress) Read(buffer []byte) (int, error) {
	read, err := p.file.Read(buffer)
	p.read += int64(read)
	if p.size > 0 && time.Now().After(p.next) {
		_, _ = fmt.Fprintf(p.terminal, "\rReading %s MB… %s", text.Number(int(p.size/1e6)), text.Percent(min(float64(p.read)/float64(p.size), 1)))
		p.next, p.shown = time.Now().Add(50*time.Millisecond), true
	}
	return read, err
}

// Finish clears the line.
func (p *Progress) Finish() {
	if p.shown {
		_, _ = fmt.Fprintf(p.terminal, "\r%40s\r", "")
	}
}
