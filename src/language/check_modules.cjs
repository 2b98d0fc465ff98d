// `node --check` reads one file, and passes any .js file that has an `import`. Node parses a whole graph of modules
// before it runs any, so a first module that exits lets all be checked and none run.
const imports = ["data:text/javascript,process.exit()", require("url").pathToFileURL(process.argv[1])];
const entry = imports.map((name) => `import ${JSON.stringify(name)};`).join("");
import(`data:text/javascript,${encodeURIComponent(entry)}`).catch((error) => {
  if (error instanceof SyntaxError) throw error;
});
