package recovery

const (
	maxFileBytes = 10 << 20
	maxNewBytes  = 100 << 20
)
