for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const body = heading.closest("table").tBodies[0];
    const numeric = heading.matches(".number, .meter");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    const key = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
    const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "en", { numeric: true })) * (descending ? -1 : 1);
    const unknownLast = (a, b) => (a === "" || b === "" ? (a === "") - (b === "") : order(a, b));
    body.append(...[...body.rows].sort((a, b) => unknownLast(key(a), key(b))));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  });
}
