// The search box. Its index is a script that is loaded on first use: see search.go.
"use strict";
{
  const mostResults = 40;
  const box = document.getElementById("search");
  const popup = document.getElementById("found");
  const results = document.getElementById("results");
  const tally = document.getElementById("tally");
  let entries = null;
  let loading = null;
  let active = 0;

  // Letter case and accents do not count.
  const folded = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

  function loadIndex() {
    loading ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: "search-index.js", onload: resolve, onerror: reject });
      document.head.append(script);
    }).then(() => {
      entries = window.searchIndex.map(([kind, name, where, href, words]) => {
        const full = kind === "column" ? `${where}.${name}` : `${name} ${where}`;
        // A dataset also goes by the last part of its location.
        const keys = [name, ...(kind === "dataset" ? name.split(/[./]/).slice(-1) : [])].map(folded);
        return { kind, name, where, href, keys, text: folded(`${full} ${words}`) };
      });
    });
    return loading;
  }

  // A lower rank comes first. Entries of one rank keep the order of the index.
  function rank(entry, terms) {
    const any = (fits) => entry.keys.some((key) => terms.some((term) => fits(key, term)));
    if (any((key, term) => key === term || (entry.kind === "column" && term.endsWith(`.${key}`)))) return 0;
    if (any((key, term) => key.startsWith(term))) return 1;
    return any((key, term) => key.includes(term)) ? 2 : 3;
  }

  function find(query) {
    const terms = folded(query).split(/\s+/);
    const ranks = [[], [], [], []];
    for (const entry of entries) {
      if (terms.every((term) => entry.text.includes(term))) ranks[rank(entry, terms)].push(entry);
    }
    return ranks.flat();
  }

  function optionFor(entry, i) {
    const option = Object.assign(document.createElement("a"), { id: `result-${i}`, href: entry.href, tabIndex: -1 });
    option.setAttribute("role", "option");
    for (const part of ["kind", "name", "where"]) {
      option.append(Object.assign(document.createElement("span"), { className: part, textContent: entry[part] }));
    }
    return option;
  }

  function setOpen(isOpen) {
    popup.hidden = !isOpen;
    box.setAttribute("aria-expanded", isOpen);
  }

  function activate(i) {
    const options = [...results.children];
    active = (i + options.length) % options.length;
    options.forEach((option, j) => option.setAttribute("aria-selected", j === active));
    options[active]?.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  function tallyOf(count) {
    if (count === 0) return "Nothing matches.";
    if (count > mostResults) return `The first ${mostResults} of ${count.toLocaleString("en")}. Add a word to narrow them.`;
    return count === 1 ? "1 result" : `${count} results`;
  }

  async function search() {
    try {
      await loadIndex();
    } catch {
      tally.textContent = "The file search-index.js could not be loaded.";
      setOpen(true);
      return;
    }
    const query = box.value.trim();
    const found = query ? find(query) : [];
    results.replaceChildren(...found.slice(0, mostResults).map(optionFor));
    tally.textContent = tallyOf(found.length);
    setOpen(query !== "");
    activate(0);
  }

  box.addEventListener("focus", search);
  box.addEventListener("input", search);
  box.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter") {
      if (!entries) await search();
      results.children[active]?.click();
    } else if (event.key === "Escape" || event.key === "Tab") {
      setOpen(false);
    }
  });
  document.addEventListener("click", (event) => {
    if (event.target !== box) setOpen(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      box.select();
      box.focus();
    }
  });
}
