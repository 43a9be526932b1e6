<orders>
  <order id="1"><customer>A</customer></order>
  <order id="2"><customer>B</customer></order>
</orders>
