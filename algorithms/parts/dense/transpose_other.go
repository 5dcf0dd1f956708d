//go:build !amd64

package dense

func transposeStrips(_, _ Matrix) (rows int) { return 0 }
