package agent

const (
	ChunkSize     = chunkSize
	MaxLine       = maxLine
	CatchUpBudget = catchUpBudget
	AheadBytes    = aheadBytes
)

var EachLineBackward = eachLineBackward
