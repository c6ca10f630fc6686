package values

import (
	"math"
	"strconv"
)

// textScores is the layout of sorted sets before Redis 4, whose scores
// redis-rdb-tools passes on as the server printed them.
const textScores = 3

// appendScore writes a score as redis-rdb-tools does: mostly as Python prints a float. It reads back exactly.
func appendScore(dst []byte, score float64, integer bool, layout byte) []byte {
	switch size := math.Abs(score); {
	case score > math.MaxFloat64:
		return append(dst, "inf"...)
	case score < -math.MaxFloat64:
		return append(dst, "-inf"...)
	case layout == textScores:
		return strconv.AppendFloat(dst, score, 'g', 17, 64)
	case integer && size < 1<<63:
		return strconv.AppendInt(dst, int64(score), 10)
	case size >= 1e16 || size < 1e-4 && size != 0:
		return strconv.AppendFloat(dst, score, 'e', -1, 64)
	case score != math.Trunc(score):
		return strconv.AppendFloat(dst, score, 'f', -1, 64)
	case math.Signbit(score):
		dst = append(dst, '-')
	}
	return append(strconv.AppendInt(dst, int64(math.Abs(score)), 10), ".0"...)
}
