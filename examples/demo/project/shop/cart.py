"""A customer's order."""

from dataclasses import dataclass

from shop.pricing import delivery_price, line_price


@dataclass(frozen=True)
class Product:
    name: str
    price: int


class Cart:
    def __init__(self) -> None:
        self.quantities: dict[Product, int] = {}

    def add(self, product: Product, quantity: int = 1) -> None:
        self.quantities[product] = self.quantities.get(product, 0) + quantity

    def subtotal(self) -> int:
        lines = self.quantities.items()
        return sum(line_price(product.price, count) for product, count in lines)

    def total(self) -> int:
        return self.subtotal() + delivery_price(self.subtotal())
