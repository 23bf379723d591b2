package agent

const (
	batchBytes = 128 << 10
	// aheadBytes bounds the text that waits to be visited. One longer line is not read past.
	aheadBytes = 2 << 20
)

// pipeline decodes lines on every core and visits them in their order.
type pipeline struct {
	decode func(text string) decodedLine
	visit  func(decodedLine)

	filling batch
	started []batch
	ahead   int // bytes in started
}

type batch struct {
	texts   []string
	bytes   int
	decoded chan []decodedLine
}

func (p *pipeline) add(text string) {
	const lineCost = 512 // what a decoded line takes, however short
	p.filling.texts = append(p.filling.texts, text)
	p.filling.bytes += len(text) + lineCost
	if p.filling.bytes >= batchBytes {
		p.start()
		p.visitDownTo(aheadBytes)
	}
}

func (p *pipeline) finish() {
	p.start()
	p.visitDownTo(0)
}

func (p *pipeline) start() {
	full := p.filling
	if len(full.texts) == 0 {
		return
	}
	full.decoded = make(chan []decodedLine, 1)
	p.filling, p.started, p.ahead = batch{}, append(p.started, full), p.ahead+full.bytes
	go func() {
		lines := make([]decodedLine, len(full.texts))
		for i, text := range full.texts {
			lines[i] = p.decode(text)
		}
		full.decoded <- lines
	}()
}

func (p *pipeline) visitDownTo(bytes int) {
	for p.ahead > bytes {
		oldest := p.started[0]
		p.started[0] = batch{} // or its text would stay alive
		p.started, p.ahead = p.started[1:], p.ahead-oldest.bytes
		for _, line := range <-oldest.decoded {
			p.visit(line)
		}
	}
}
