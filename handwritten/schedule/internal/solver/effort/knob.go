package effort

import (
	"os"
	"strconv"
)

func K(name string, def int) int {
	if v, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return v
	}
	return def
}
