package embedded

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.temporal.io/server/common/config"
	sqliteplugin "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/schema/sqlite"
)

func newDatabase(folder string) (*config.SQL, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if err = errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return nil, err
	}
	return createDatabase(filepath.ToSlash(filepath.Join(folder, "temporal.db")))
}

func createDatabase(path string) (*config.SQL, error) {
	// The server puts the name after "file:" as it is. SQLite would take the server
	// of a UNC path for the URI's host, and refuse it, unless an empty host comes first.
	name := (&url.URL{Path: path}).EscapedPath()
	if strings.HasPrefix(path, "//") {
		name = "//" + name
	}
	database := &config.SQL{
		PluginName:        sqliteplugin.PluginName,
		DatabaseName:      name,
		ConnectAttributes: map[string]string{"mode": "rwc", "journal_mode": "wal", "synchronous": "off"},
	}
	if err := sqlite.SetupSchema(database); err != nil {
		return nil, err
	}
	namespace, err := sqlite.NewNamespaceConfig(clusterName, Namespace, false, nil)
	if err != nil {
		return nil, err
	}
	return database, sqlite.CreateNamespaces(database, namespace)
}
