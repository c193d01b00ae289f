import unittest

from shop.cart import Cart, Product

TEA = Product("Tea", 300)


def cart_of(quantity: int) -> Cart:
    cart = Cart()
    cart.add(TEA, quantity)
    return cart


class CartTest(unittest.TestCase):
    def test_nine_cost_the_full_price(self) -> None:
        self.assertEqual(cart_of(9).subtotal(), 2700)

    def test_ten_earn_the_bulk_discount(self) -> None:
        self.assertEqual(cart_of(10).subtotal(), 2700)

    def test_a_small_order_pays_for_delivery(self) -> None:
        self.assertEqual(cart_of(1).total(), 790)

    def test_a_large_order_is_delivered_free(self) -> None:
        self.assertEqual(cart_of(20).total(), 5400)
