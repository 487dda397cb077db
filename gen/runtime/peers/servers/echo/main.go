// Echo writes each line back as it comes: the cost of the pipes alone.
package main

import (
	"bufio"
	"os"
)

func main() {
	lines := bufio.NewReaderSize(os.Stdin, 64<<10)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil {
			return
		}
		if _, err := os.Stdout.Write(line); err != nil {
			return
		}
	}
}
