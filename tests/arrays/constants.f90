! What is folded while compiling has gfortran's value.
program constants
  implicit none
  type pair
     integer :: a, b(2)
  end type pair
  integer :: i
  integer, parameter :: v(-1:4) = [(mod(5*i, 7), i = 1, 6)], m(2,3) = reshape(v, [2, 3])
  integer, parameter :: moved(*) = [cshift(v, 2), eoshift(m, [1, -1], 9, 2), transpose(m), &
       spread(v(0:1), 1, 2), pack(v, v > 2), unpack(v, m > 2, -1), v([4, 0]), m(2,3:1:-1), &
       reshape(v, [2, 4], [0], [2, 1]), matmul(m, transpose(m))]
  integer, parameter :: reduced(*) = [sum(v), product(m, 1), maxval(m, 2, m < 5), count(v > 2), &
       minloc(m), maxloc(m, 2), findloc(v, 1), dot_product(v, v), iany(v), lbound(v), shape(m)]
  integer, parameter :: bits(*) = [ishft(-1, -28), ishftc(6, 2, 3), ibits(255, 2, 3), not(5), &
       shifta(-8, 1), leadz(9), trailz(8), popcnt(-1), maskl(3), ibset(0, 31), dshiftl(1, -1, 4), &
       modulo(-7, 3), mod(-7, 3), sign(3, -1), dim(2, 5), (-2)**3, 2**(-1), -7/2, nint(-2.5), &
       floor(-0.5), exponent(10.0), transfer(1.0, 0), selected_real_kind(10), selected_int_kind(3), &
       index('banana', 'an', .true.), scan('abc', 'cb'), verify('aab', 'a'), ichar('A')]
  real(8), parameter :: x(*) = [real(8) :: 0.1, 1/3d0, sqrt(2d0), 4*atan(1d0), 0.1d0**3, 1.1**2.5, &
       huge(1.0), tiny(1d0), epsilon(1.0), nearest(1.0, -1.0), spacing(3d0), modulo(-1.5, 2.0), &
       abs((3, 4)), aimag((1, 2)**3/(2, 1)), scale(1.5, 3), fraction(10.0), rrspacing(3.0)]
  character(*), parameter :: s = trim(adjustl('  ab ')) // repeat('xy', 2) // achar(33)
  type(pair), parameter :: p(2) = [pair(1, [2, 3]), pair(4, 5)]
  integer :: sized(p(1)%b(2) + sum(p%a)), empty(5:2)

  print *, moved
  print *, reduced
  print *, bits
  print *, x
  print *, s, s(2:3), len(s), 'a' < 'a b', size(sized), lbound(empty), ubound(empty)
  do i = 1, 2
     print *, p(i)%b, v(i), m(i,:)
  end do
end program constants
