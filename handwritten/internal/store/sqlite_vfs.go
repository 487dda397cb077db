package store

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// The sealing VFS is SQLite's own, with pages sealed on their way into the log and
// checked when they are read. The driver has no Go interface for that which keeps
// the log shared between processes, so this file speaks SQLite's C interface.
const (
	sealingVFS = "sealing"
	// pragmaSeals answers sealsOn if the file has seals. After pragmaAddSeals, a VACUUM adds them.
	pragmaSeals    = "seals"
	pragmaAddSeals = "add_seals"
	sealsOn        = "on"
)

// sealedFile follows SQLite's own record of a database or log file, whose methods it replaces.
type sealedFile struct {
	methods lib.Tsqlite3_io_methods
	// own is the address of the methods replaced, and database of the database's sealedFile.
	own, database uintptr
	// The rest is the database's alone. SQLite reads the first page before any other, which sets sealed.
	connection     uintptr
	sealed, adding bool
}

var registerSealingVFS = sync.OnceFunc(func() {
	tls := libc.NewTLS()
	defer tls.Close()
	own := lib.Xsqlite3_vfs_find(tls, 0)
	address := lib.Xsqlite3_malloc(tls, int32(unsafe.Sizeof(lib.Tsqlite3_vfs{})))
	vfs := at[lib.Tsqlite3_vfs](address)
	*vfs = *at[lib.Tsqlite3_vfs](own)
	vfs.FzName, vfs.FxOpen = cString(tls, sealingVFS), toC(openSealed)
	vfs.FszOsFile += int32(unsafe.Sizeof(sealedFile{}))
	lib.Xsqlite3_vfs_register(tls, address, 0)
})

type (
	openFunc    = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	ioFunc      = func(tls *libc.TLS, file, buffer uintptr, size int32, offset int64) int32
	controlFunc = func(tls *libc.TLS, file uintptr, operation int32, argument uintptr) int32
	deviceFunc  = func(tls *libc.TLS, file uintptr) int32
)

func openSealed(tls *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	ownVFS := lib.Xsqlite3_vfs_find(tls, 0)
	vfs := at[lib.Tsqlite3_vfs](ownVFS)
	code := fromC[openFunc](vfs.FxOpen)(tls, ownVFS, name, file, flags, outFlags)
	if code != lib.SQLITE_OK || flags&(lib.SQLITE_OPEN_MAIN_DB|lib.SQLITE_OPEN_WAL) == 0 {
		return code
	}
	record, address := at[lib.Tsqlite3_file](file), file+uintptr(vfs.FszOsFile)
	f := at[sealedFile](address)
	*f = sealedFile{methods: *at[lib.Tsqlite3_io_methods](record.FpMethods), own: record.FpMethods, database: address}
	f.methods.FxRead = toC(readSealed)
	if flags&lib.SQLITE_OPEN_WAL != 0 {
		f.database = at[lib.Tsqlite3_file](lib.Xsqlite3_database_file_object(tls, name)).FpMethods
		f.methods.FxWrite = toC(writeSealed) // the database gets its pages from the log
	} else {
		f.methods.FxFileControl, f.methods.FxDeviceCharacteristics = toC(controlSealed), toC(describeSealed)
	}
	record.FpMethods = address
	return lib.SQLITE_OK
}

func sealedFileOf(file uintptr) (f, database *sealedFile, own *lib.Tsqlite3_io_methods) {
	f = at[sealedFile](at[lib.Tsqlite3_file](file).FpMethods)
	return f, at[sealedFile](f.database), at[lib.Tsqlite3_io_methods](f.own)
}

func readSealed(tls *libc.TLS, file, buffer uintptr, size int32, offset int64) int32 {
	f, database, own := sealedFileOf(file)
	code := fromC[ioFunc](own.FxRead)(tls, file, buffer, size, offset)
	if !isPage(size) || code != lib.SQLITE_OK && code != lib.SQLITE_IOERR_SHORT_READ {
		return code
	}
	page := libc.GoBytes(buffer, int(size))
	if isFirstPage(page) && isSealed(page) && !database.adding {
		database.sealed = true
	}
	// A checkpoint may read, from the log, pages that are older than the seals.
	if database.sealed && (f == database || isSealed(page)) && !isIntact(page) {
		return lib.SQLITE_IOERR_DATA
	}
	return code
}

func writeSealed(tls *libc.TLS, file, buffer uintptr, size int32, offset int64) int32 {
	_, database, own := sealedFileOf(file)
	if isPage(size) && (database.sealed || database.adding) {
		sealPage(libc.GoBytes(buffer, int(size)))
	}
	return fromC[ioFunc](own.FxWrite)(tls, file, buffer, size, offset)
}

func controlSealed(tls *libc.TLS, file uintptr, operation int32, argument uintptr) int32 {
	f, _, own := sealedFileOf(file)
	switch operation {
	case lib.SQLITE_FCNTL_PDB:
		f.connection = *at[uintptr](argument)
	case lib.SQLITE_FCNTL_PRAGMA:
		pragma := at[struct{ answer, name uintptr }](argument)
		switch name := libc.GoString(pragma.name); {
		case name == pragmaSeals && f.sealed:
			pragma.answer = cString(tls, sealsOn)
			return lib.SQLITE_OK
		case name == pragmaSeals:
			pragma.answer = cString(tls, "off")
			return lib.SQLITE_OK
		case name == pragmaAddSeals:
			size := tls.Alloc(4)
			defer tls.Free(4)
			f.adding, *at[int32](size) = true, sealSize
			return lib.Xsqlite3_file_control(tls, f.connection, 0, lib.SQLITE_FCNTL_RESERVE_BYTES, size)
		}
	}
	return fromC[controlFunc](own.FxFileControl)(tls, file, operation, argument)
}

// describeSealed has SQLite read whole pages only.
func describeSealed(tls *libc.TLS, file uintptr) int32 {
	_, _, own := sealedFileOf(file)
	return fromC[deviceFunc](own.FxDeviceCharacteristics)(tls, file) &^ lib.SQLITE_IOCAP_SUBPAGE_READ
}

// at returns the value at an address in SQLite's memory, which Go does not manage.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// toC and fromC convert a top-level function to and from the driver's form of a C function pointer.
func toC[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func fromC[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }

// cString returns a copy that SQLite may free.
func cString(tls *libc.TLS, text string) uintptr {
	address := lib.Xsqlite3_malloc(tls, int32(len(text)+1))
	copy(libc.GoBytes(address, len(text)+1), text+"\x00")
	return address
}
