// Command zipdir packs a folder's files as FOLDER.zip, so that making a release needs no zip program.
package main

import (
	"archive/zip"
	"errors"
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: zipdir FOLDER")
	}
	file, err := os.Create(os.Args[1] + ".zip")
	if err != nil {
		log.Fatal(err)
	}
	archive := zip.NewWriter(file)
	if err := errors.Join(archive.AddFS(os.DirFS(os.Args[1])), archive.Close(), file.Close()); err != nil {
		log.Fatal(err)
	}
}
