package shell

import (
	"path"
	"strings"
)

// Rename is a file's name before and after a move.
type Rename struct{ From, To string }

// renamed pairs the files that mv or git mv moves with their new names.
func (p program) renamed() []Rename {
	operands := p.operandsOf("mv")
	if len(operands) < 2 {
		return nil
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	losesEnding := path.Ext(sources[0]) != "" && path.Ext(target) == ""
	intoFolder := len(sources) > 1 || strings.HasSuffix(target, "/") || losesEnding
	var renames []Rename
	for _, source := range sources {
		name := target
		if intoFolder {
			name = target + "/" + path.Base(source)
		}
		if pair := addFiles(nil, p.dir, source, name); len(pair) == 2 {
			renames = append(renames, Rename{pair[0], pair[1]})
		}
	}
	return renames
}
