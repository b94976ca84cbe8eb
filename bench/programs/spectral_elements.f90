! Diffusion inside many spectral elements: small dense derivative matrices applied along each axis,
! solved by conjugate gradients.
! Communication: only the dot products.
! large: yes
module elements
  implicit none
  integer, parameter :: dp = kind(1.d0), p = 8
  real(dp) :: d(p,p)
contains
  subroutine set_derivative
    real(dp) :: x(p), c(p)
    integer :: i, j
    do i = 1, p
      x(i) = cos(acos(-1.0_dp)*(i - 1)/(p - 1))
      c(i) = (-1)**i*merge(2, 1, i == 1 .or. i == p)
    end do
    do i = 1, p
      d(i,i) = 0
      do j = 1, p
        if (j /= i) d(i,j) = c(i)/(c(j)*(x(i) - x(j)))
      end do
      d(i,i) = -sum(d(i,:))
    end do
  end subroutine

  ! w = u + D' g D u, summed over the three axes
  pure subroutine helmholtz(u, g, w)
    real(dp), intent(in) :: u(p,p,p), g(p,p,p)
    real(dp), intent(out) :: w(p,p,p)
    real(dp) :: ur(p,p,p), us(p,p,p), ut(p,p,p), r, s, t
    integer :: i, j, k, l
    do k = 1, p
      do j = 1, p
        do i = 1, p
          r = 0
          s = 0
          t = 0
          do l = 1, p
            r = r + d(i,l)*u(l,j,k)
            s = s + d(j,l)*u(i,l,k)
            t = t + d(k,l)*u(i,j,l)
          end do
          ur(i,j,k) = g(i,j,k)*r
          us(i,j,k) = g(i,j,k)*s
          ut(i,j,k) = g(i,j,k)*t
        end do
      end do
    end do
    do k = 1, p
      do j = 1, p
        do i = 1, p
          r = u(i,j,k)
          do l = 1, p
            r = r + d(l,i)*ur(l,j,k) + d(l,j)*us(i,l,k) + d(l,k)*ut(i,j,l)
          end do
          w(i,j,k) = r
        end do
      end do
    end do
  end subroutine
end module

program spectral_elements
  use elements
  implicit none
  real(dp), allocatable, dimension(:,:,:,:) :: x, r, q, w, g
!HPF$ DISTRIBUTE x(*,*,*,BLOCK)
!HPF$ ALIGN WITH x :: r, q, w, g
  real(dp) :: alpha, rr, old
  integer :: ne, solves, solve, it, e, i, j, k
  character(len=8) :: arg

  call get_command_argument(1, arg)
  ne = merge(1000, 9, arg == 'large')
  solves = merge(25, 2, arg == 'large')
  allocate(x(p,p,p,ne), r(p,p,p,ne), q(p,p,p,ne), w(p,p,p,ne), g(p,p,p,ne))
  call set_derivative
  forall (i = 1:p, j = 1:p, k = 1:p, e = 1:ne)
    g(i,j,k,e) = 1.0e-3_dp*(1 + mod(i + j + k + e, 3))
    x(i,j,k,e) = mod(i*j + k*e, 11)
  end forall
  do solve = 1, solves
    r = x
    q = r
    x = 0
    rr = sum(r*r)
    do it = 1, 12
!HPF$ INDEPENDENT
      do e = 1, ne
        call helmholtz(q(:,:,:,e), g(:,:,:,e), w(:,:,:,e))
      end do
      alpha = rr/sum(q*w)
      x = x + alpha*q
      r = r - alpha*w
      old = rr
      rr = sum(r*r)
      q = r + rr/old*q
    end do
  end do
  print '(a, 2es16.7)', 'norm, corner', sqrt(sum(x*x)), x(1,1,1,ne)
end program
