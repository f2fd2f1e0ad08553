// Paper cannot be clicked, so all that is folded opens for printing.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const details of folded) details.open = true;
  const foldAgain = () => {
    for (const details of folded) details.open = false;
  };
  addEventListener("afterprint", foldAgain, { once: true });
});
