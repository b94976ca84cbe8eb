! The intrinsics that move elements, with constant and run-time arguments.
program transformations
  implicit none
  type pair
     integer :: a, b
  end type pair
  integer :: a(2:4,0:3), v(5), i, d, s, order(2)
  integer(1) :: bytes(6)
  character(2) :: c(3)
  logical :: l(2,2)
  type(pair) :: p(3)

  a = reshape([(i, i = 1, 12)], [3, 4])
  v = [(i*i, i = 1, 5)]
  print *, cshift(v, 1), cshift(v, -1), cshift(v, 7), cshift(v, -3), cshift(v(5:1:-2), 2)
  print *, eoshift(v, 2), eoshift(v, -1, 9), eoshift(v, 6), cshift(eoshift(v, 1), -2)
  do d = 1, 2
     do s = -5, 4, 3
        print *, cshift(a, s, d), eoshift(a, s, -1, d), cshift(v(:s+1), 3)
     end do
     print *, spread(v(:2), d, 3), shape(spread(a, d + 1, d))
  end do
  print *, cshift(a, [1, -1, 5], 2), eoshift(a, [1, 0, -1, 2], [91, 92, 93, 94])
  print *, spread(7, 1, 3), spread(a(:,1), 2, 0), transpose(a(:,::2)), spread(sum(a, 1), 1, 2)

  order = [2, 1]
  print *, reshape(a, [2, 6], order=[2, 1]), reshape(a, [4, 3], order=order)
  print *, reshape(v, order + 2, [-1, -2]), reshape(a(:,3:0:-1), [5]), reshape(a, shape(transpose(a)))
  print *, pack(a, a > 6), pack(v, .true.), pack(v, v > 9, -v), size(pack(a, a < 0))
  print *, unpack(v, mod(a, 3) == 0, a), unpack(v(5:1:-1), v > 3, 0)

  print *, matmul(a, transpose(a)), matmul(v(:3), a), matmul(a, v(2:)), matmul(a(:,:1), 0.5*a(:3,:))
  l = reshape([.true., .false., .false., .false.], [2, 2])
  print *, matmul(l, .not. l)

  c = ['ab', 'cd', 'ef']
  print *, eoshift(c, 1), '|', cshift(c, 1), eoshift(c, -1, '**'), spread(c(2), 1, 2)
  print *, pack(c // '-', c /= 'cd'), merge(c, c(3:1:-1), v(:3) > 1)
  p = [(pair(i, -i), i = 1, 3)]
  print *, cshift(p, 1), eoshift(p, 1, pair(0, 9)), pack(p, p%a /= 2)

  bytes = transfer(c, bytes)
  print *, bytes, transfer(bytes(:4), 0), transfer(v(::2), p(1)), transfer(p, v), transfer(p, 0, 3)
  print *, transfer(bytes + 1_1, c), transfer(v(1:2) + 1, 0_8), size(transfer(bytes, v))
  print *, cshift(cshift(a, 1, d - 1), -1, d - 2), sum(spread(a, d, 2), d - 2)

  block
    real(8) :: x(40,33), y(33,40), z(40,40)
    complex, allocatable :: w(:,:)
    x = reshape([(mod(i, 7), i = 1, size(x))], shape(x))
    y = transpose(x) - 2
    z(40:1:-1,:) = matmul(x, y)
    w = matmul(cmplx(z(:,2:), 1.0), real(x(:39,:)))
    print *, sum(z*z), z(3,5), shape(w), w(7,9), sum(matmul(transpose(x), z(:,:d*12)))
  end block
end program transformations
