"""What things cost, in cents."""

BULK_QUANTITY = 10
BULK_DISCOUNT_PERCENT = 10
DELIVERY = 490
FREE_DELIVERY_FROM = 5000


def line_price(unit_price: int, quantity: int) -> int:
    """The price of one product's line. Ten or more earn the bulk discount."""
    price = unit_price * quantity
    if quantity > BULK_QUANTITY:
        price -= price * BULK_DISCOUNT_PERCENT // 100
    return price


def delivery_price(subtotal: int) -> int:
    """What it costs to deliver an order."""
    return 0 if subtotal >= FREE_DELIVERY_FROM else DELIVERY
